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

    struct Recovery {
        size_t place;
        double probability;
        bool firstGuess;
    };

    virtual const PieceTokenizer& tokenizer() const = 0;
    /// The most tokens that it can read, special ones included.
    virtual size_t limit() const = 0;
    /// If so, it learned with every token in sight, and its guesses at hidden ones measure nothing.
    virtual bool isDemonstration() const { return false; }
    /// Masks all the places at once, and gives each a probability for every piece.
    virtual std::vector<std::vector<double>> fillAll(const Passage& passage,
                                                     const std::vector<size_t>& places) const = 0;
    std::vector<double> fill(const Passage& passage, size_t place) const { return fillAll(passage, {place}).front(); }
    /// Masks each ordinary token in turn.
    virtual std::vector<Recovery> recover(const Passage& passage, const Progress& progress) const = 0;
};

}  // namespace lexiscope
