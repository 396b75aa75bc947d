#pragma once

#include "core/api/word_insides.h"
#include "core/models/common/dense_vectors.h"
#include "core/text/subwords.h"

namespace lexiscope {

/// Word embeddings together with their character n-gram embeddings, from which unseen words can be embedded too.
class SubwordVectors : public DenseVectors, public Subwords {
public:
    struct Stored {
        SubwordScheme scheme;
        /// With Lead::Own an embedding is the mean of its rows (fastText); with Lead::Shared, tanh of their sum.
        SubwordRows::Lead lead;
        std::vector<uint32_t> buckets;  ///< The hash buckets that have a row, in ascending order.
        Tensor pieces;
    };

    SubwordVectors(const Tensors& weights, std::optional<TextSettings> text);

    /// Returns the tensors that the constructor reads, including every word's composed embedding.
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

/// The settings for the n-gram lengths and the number of hash buckets.
Declaration subwordDeclaration(int shortest, int longest);
/// Throws if --shortest exceeds --longest.
SubwordScheme subwordScheme(const Settings& settings);

/// Models imported from the fastText library.
Family importedFastTextFamily();

}  // namespace lexiscope
