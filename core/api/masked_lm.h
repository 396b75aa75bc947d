#pragma once

#include "core/api/model.h"
#include "core/text/piece_tokenizer.h"

namespace lexiscope {

constexpr std::string_view demonstrationNotice =
    "This run is a demonstration. Each token sees itself, so a low loss shows only that it can copy, and it has no "
    "perplexity.";

/// The capability of predicting a hidden token from those on both sides of it.
class MaskedLm : public virtual Model {
public:
    static constexpr std::string_view capability = "MaskedLm";

    struct MaskedPrediction {
        size_t position;
        double probability;
        bool isTopOne;
    };

    virtual const PieceTokenizer& tokenizer() const = 0;
    /// The most tokens that it can read, special ones included.
    virtual size_t limit() const = 0;
    /// If so, it learned with every token in sight, and its guesses at hidden ones measure nothing.
    virtual bool isDemonstration() const { return false; }
    /// Masks all the places at once, and gives each a probability for every piece.
    virtual std::vector<std::vector<double>> fillAll(const Encoding& encoding,
                                                     const std::vector<size_t>& positions) const = 0;
    std::vector<double> fill(const Encoding& encoding, size_t position) const {
        return fillAll(encoding, {position}).front();
    }
    /// Masks each ordinary token in turn.
    virtual std::vector<MaskedPrediction> predictEachMasked(const Encoding& encoding,
                                                            const Progress& progress) const = 0;
};

}  // namespace lexiscope
