#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/api/model.h"
#include "core/base/table.h"
#include "core/formats/arpa.h"
#include "core/text/lexicon.h"

namespace lexiscope {

/// The capability of predicting each token from those before it. A probability that is undefined is NaN.
class CausalLm : public virtual Model {
public:
    static constexpr std::string_view capability = "CausalLm";

    virtual const Lexicon& lexicon() const = 0;
    /// One for each token of the text.
    virtual std::vector<double> probabilities(const LmText& text, const Progress& progress) const = 0;
    /// One for each symbol of the lexicon, as the token after the text.
    virtual std::vector<double> next(const LmText& text) const = 0;
    /// As next(), for a text that only grows from call to call, so that nothing need be read twice.
    using IncrementalDecoder = std::function<std::vector<double>(const LmText&)>;
    virtual IncrementalDecoder incrementalDecoder() const {
        return [this](const LmText& text) { return next(text); };
    }
    /// False if it gives scores that do not sum to 1, and so has no perplexity.
    virtual bool isNormalised() const = 0;
    /// How much it sees, as in "2 tokens".
    virtual std::string context() const = 0;
    /// The most tokens that can sway a prediction.
    virtual size_t reach() const = 0;
    /// The same model shown at most the last so many tokens, or null if it never sees more. A network reads them in
    /// windows that move `stride` tokens at a time; 0 is half a window.
    virtual std::shared_ptr<const CausalLm> withContext(size_t tokens, size_t stride = 0) const = 0;

    /// In one pass, gives the likeliest token after a text, and after each of some guesses at how it goes on. It may
    /// leave the later guesses unchecked. What it has read of the text before is not read again.
    using DraftVerifier = std::function<std::vector<WordId>(const LmText&, std::span<const WordId> guesses)>;
    /// Empty if it must read one token after another.
    virtual DraftVerifier draftVerifier() const { return {}; }
};

/// A language model that is a table of n-grams, so that each probability has arithmetic to show.
class NgramLm : public CausalLm {
public:
    static constexpr std::string_view capability = "NgramLm";

    struct Arithmetic {
        std::string formula;
        Table steps;
    };

    /// `history` is the sentence so far.
    virtual Arithmetic explain(std::span<const WordId> history, WordId word) const = 0;
    /// The words that it has seen after all that it uses of this history.
    virtual std::span<const WordId> seenAfter(std::span<const WordId> history) const = 0;
    /// The same counts with add-α smoothing, or null if it is not an add-α model.
    virtual std::shared_ptr<const NgramLm> withAlpha(double alpha) const = 0;
    /// Throws if its smoothing cannot be written as back-off weights.
    virtual Arpa toArpa() const = 0;
};

}  // namespace lexiscope
