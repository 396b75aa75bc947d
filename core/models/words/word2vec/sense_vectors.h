#pragma once

#include "core/api/word_insides.h"
#include "core/models/common/dense_vectors.h"

namespace lexiscope::word2vec {

/// Where each word's senses lie in a table: the most frequent words have several rows, and the rest one.
struct SenseLayout {
    SenseLayout(size_t vocabulary, const Settings& settings)
        : senses(settings.count("senses")), ambiguous(std::min(vocabulary, settings.count("sense-words"))) {}

    size_t first(size_t word) const { return word + std::min(word, ambiguous) * (senses - 1); }
    size_t count(size_t word) const { return word < ambiguous ? senses : 1; }

    size_t senses;
    size_t ambiguous;
};

/// One vector for each word, and beside them one for each sense.
class SenseVectors : public DenseVectors, public Senses {
public:
    SenseVectors(const Tensors& weights, const Settings& settings);

    std::vector<Sense> sensesOf(WordId word, size_t neighbours) const override;

private:
    SenseLayout layout_;
    Matrix units_;
    Vector shares_;
};

}  // namespace lexiscope::word2vec
