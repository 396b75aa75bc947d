#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/api/model.h"
#include "core/base/equation.h"
#include "core/base/table.h"
#include "core/formats/arpa.h"
#include "core/text/lexicon.h"

namespace lexiscope {

/// The capability of predicting each token from those before it. A probability that is undefined is NaN.
class CausalLm : public virtual Model {
public:
    static constexpr std::string_view capability = "CausalLm";

    virtual const Lexicon& lexicon() const = 0;
    /// Returns the probability of each token of the text, given the tokens before it.
    virtual std::vector<double> probabilities(const LmText& text, const Progress& progress) const = 0;
    /// Returns probabilities() for each of many short texts, which are scored independently of each other.
    virtual std::vector<std::vector<double>> probabilitiesOfEach(std::span<const LmText> texts,
                                                                 const Progress& progress) const {
        std::vector<std::vector<double>> all;
        for (const LmText& text : texts) {
            progress.step("Scoring", static_cast<double>(all.size()) / static_cast<double>(texts.size()));
            all.push_back(probabilities(text, {}));
        }
        return all;
    }
    /// Returns the distribution of the next token over the lexicon.
    virtual std::vector<double> next(const LmText& text) const = 0;
    /// Like next(), for a text that grows from call to call. A network keeps its KV cache or recurrent state.
    using IncrementalDecoder = std::function<std::vector<double>(const LmText&)>;
    virtual IncrementalDecoder incrementalDecoder() const {
        return [this](const LmText& text) { return next(text); };
    }
    /// False if the model's scores do not sum to 1, so that it has no perplexity.
    virtual bool isNormalised() const = 0;
    /// Describes the context length, as in "2 tokens".
    virtual std::string context() const = 0;
    /// Returns the most tokens that can affect a prediction.
    virtual size_t reach() const = 0;
    /// Returns this model with its context cut to `tokens`, or null if it never sees more. A network's window slides by
    /// `stride` tokens; 0 means half a window.
    virtual std::shared_ptr<const CausalLm> withContext(size_t tokens, size_t stride = 0) const = 0;

    /// For speculative decoding: returns in one pass the most probable token after the text and after each token of the
    /// draft. It may stop before the draft's end, and reuses its KV cache between calls.
    using DraftVerifier = std::function<std::vector<WordId>(const LmText&, std::span<const WordId> draft)>;
    /// Returns an empty function if the model can only read one token at a time.
    virtual DraftVerifier draftVerifier() const { return {}; }
};

/// An n-gram language model, which can show how each probability is calculated.
class NgramLm : public CausalLm {
public:
    static constexpr std::string_view capability = "NgramLm";

    struct Arithmetic {
        std::string formula;
        Table steps;
        Equation equation;
        std::string legend;             ///< Names the smoothing, and says what the equation's letters stand for here.
        std::optional<uint64_t> count;  ///< How often the whole n-gram was seen. An imported model has no counts.
        Equation fraction;              ///< The probability as one fraction, if the smoothing gives it that form.
    };

    /// Shows the calculation of P(word | history), where `history` is the sentence so far.
    virtual Arithmetic explain(std::span<const WordId> history, WordId word) const = 0;
    /// Returns the words that followed this history, cut to the model's order, in training.
    virtual std::span<const WordId> seenAfter(std::span<const WordId> history) const = 0;
    /// Returns a model of the same counts with another α, or null if the smoothing is not add-α.
    virtual std::shared_ptr<const NgramLm> withAlpha(double alpha) const = 0;
    /// Throws if its smoothing cannot be written as back-off weights.
    virtual Arpa toArpa() const = 0;
};

}  // namespace lexiscope
