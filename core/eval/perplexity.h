#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <string>

#include "core/api/causal_lm.h"
#include "core/api/two_way_lm.h"
#include "core/base/json.h"

namespace lexiscope {

/// How well a model predicted a text.
struct Perplexity {
    double log10 = 0;  ///< The total log probability: −∞ after a zero, or else NaN after an undefined one.
    double log10OfKnown = 0;
    size_t tokens = 0;
    size_t oov = 0;      ///< Words that are not in the vocabulary.
    size_t unknown = 0;  ///< Out-of-vocabulary words, and any <unk> written in the text.
    size_t bytes = 0;    ///< The length of the text, if the tokeniser is lossless.
    bool normalised = true;
    bool pseudo = false;             ///< Pseudo-perplexity: each token was masked and predicted from both sides.
    std::optional<double> accuracy;  ///< Top-1 accuracy, if it was measured.
    std::string problem;             ///< Names the first token that was impossible or undefined.

    /// Returns the perplexity, or NaN if the model's scores are not probabilities.
    double value() const;
    double withoutOov() const;
    double unknownRate() const {
        return static_cast<double>(unknown) / static_cast<double>(tokens + (pseudo ? unknown : 0));
    }
    /// Unlike perplexity, bits per byte can be compared across tokenisers. NaN if the tokeniser loses text.
    double bitsPerByte() const;
    /// Returns the available metrics, under the names of a run's curves.
    std::map<std::string, double> metrics() const;
    Json json() const;
    Table table() const;
};

Perplexity measurePerplexity(const CausalLm& model, const LmText& text, const Progress& progress = {});
/// Returns the perplexity of the part of `whole` that follows `prompt`.
Perplexity perplexityAfter(const CausalLm& model, std::string_view prompt, std::string_view whole);

/// How well each direction of a model predicted a text.
struct TwoWayPerplexity {
    TwoWayPerplexity(const TwoWayLm& model, const TokenizedText& text, const Progress& progress = {});

    std::array<std::vector<double>, 2> probabilities;
    std::array<Perplexity, 2> directions;

    /// Returns the geometric mean of the two perplexities.
    double value() const { return std::sqrt(directions[0].value() * directions[1].value()); }
    std::map<std::string, double> metrics() const;
    Json json() const;
    Table table() const;
};

/// The probability of each token of a typed text.
struct ScoredText {
    ScoredText() = default;
    ScoredText(const CausalLm& model, std::string_view typed, bool open);

    LmText text;
    std::vector<std::string> written;
    std::vector<double> probabilities;
    Perplexity total;
    std::string notice;  ///< What was not scored, and why.

    bool isUnknown(size_t position) const { return std::ranges::binary_search(text.unknownAt, position); }
    Table table() const;
};

}  // namespace lexiscope
