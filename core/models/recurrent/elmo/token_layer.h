#pragma once

#include <mutex>

#include "core/models/common/dense_vectors.h"
#include "core/models/recurrent/elmo/elmo_network.h"

namespace lexiscope::neural {

/// ELMo's token layer as static embeddings of a vocabulary. They come from the character CNN, and are computed on first
/// use.
class TokenLayer : public WordVectors {
public:
    /// Both arguments must outlive this object.
    TokenLayer(const ElmoNetwork& network, const Lexicon& lexicon) : network_(network), lexicon_(lexicon) {}

    const Vocabulary& vocabulary() const override { return lexicon_.vocabulary(); }
    size_t dimension() const override { return network_.shape().width; }
    std::optional<WordId> find(std::string_view word) const override {
        return findTyped(vocabulary().words, word, lexicon_.textSettings());
    }
    Vector vector(WordId word) const override { return table().vector(word); }
    bool isZero(WordId word) const override { return table().isZero(word); }
    float cosine(std::span<const float> unit, WordId word) const override { return table().cosine(unit, word); }
    void cosines(const Matrix& units, WordId first, Matrix& out) const override { table().cosines(units, first, out); }
    float roughCosines(const Matrix& units, Matrix& out) const override { return table().roughCosines(units, out); }

private:
    const DenseVectors& table() const;

    const ElmoNetwork& network_;
    const Lexicon& lexicon_;
    mutable std::once_flag computed_;
    mutable std::optional<DenseVectors> table_;
};

}  // namespace lexiscope::neural
