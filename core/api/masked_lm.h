#pragma once

#include "core/api/model.h"
#include "core/text/piece_tokenizer.h"

namespace lexiscope {

constexpr std::string_view demonstrationNotice =
    "This run is a demonstration. Each token sees itself, so a low loss shows only that it can copy, and it has no "
    "perplexity.";

/// The capability of predicting a masked token from the context on both sides.
class MaskedLm : public virtual Model {
public:
    static constexpr std::string_view capability = "MaskedLm";

    struct MaskedPrediction {
        size_t position;
        double probability;
        bool isTopOne;
    };

    virtual const PieceTokenizer& tokenizer() const = 0;
    /// Returns the maximum sequence length, including special tokens.
    virtual size_t limit() const = 0;
    /// Whether the model was trained without masking, which makes its scores on masked tokens meaningless.
    virtual bool isDemonstration() const { return false; }
    /// Masks all the positions at once, and returns a distribution over the vocabulary for each.
    virtual std::vector<std::vector<double>> fillAll(const Encoding& encoding,
                                                     const std::vector<size_t>& positions) const = 0;
    std::vector<double> fill(const Encoding& encoding, size_t position) const {
        return fillAll(encoding, {position}).front();
    }
    /// Masks and predicts each token in turn, skipping special tokens.
    virtual std::vector<MaskedPrediction> predictEachMasked(const Encoding& encoding,
                                                            const Progress& progress) const = 0;
};

}  // namespace lexiscope
