#pragma once

#include "core/api/word_insides.h"
#include "core/models/common/dense_vectors.h"
#include "core/text/subwords.h"

namespace lexiscope {

/// Dense vectors, with the pieces that they were made from and from which an unseen word's can be.
class SubwordVectors : public DenseVectors, public Subwords {
public:
    struct Stored {
        SubwordScheme scheme;
        /// With its own row a word is the mean of its rows, as in fastText; with a shared one, tanh of their sum.
        SubwordRows::Lead lead;
        std::vector<uint32_t> buckets;  ///< Those that have a row, in rising order.
        Tensor pieces;
    };

    SubwordVectors(const Tensors& weights, std::optional<TextSettings> text);

    /// The weights that the constructor reads, with every word's vector worked out.
    static Tensors store(const Vocabulary& vocabulary, const Stored& stored);

    std::optional<WordId> compose(std::string_view word) const override;
    Vector vector(WordId word) const override;
    bool isZero(WordId word) const override { return !isComposed(word) && DenseVectors::isZero(word); }
    float cosine(std::span<const float> unit, WordId word) const override;
    std::vector<Piece> piecesOf(std::string_view word) const override;
    std::string combination() const override;

private:
    Stored stored_;
};

/// The n-gram lengths and the number of buckets.
Declaration subwordDeclaration(int shortest, int longest);
/// Throws if the lengths are the wrong way round.
SubwordScheme subwordScheme(const Settings& settings);

/// The family of models that fastText itself trained.
Family importedFastTextFamily();

}  // namespace lexiscope
