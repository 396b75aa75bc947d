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
    double log10 = 0;  ///< Summed over all tokens: minus infinity after a zero, else NaN after an undefined one.
    double log10OfKnown = 0;
    size_t tokens = 0;
    size_t oov = 0;      ///< Words that are not in the vocabulary.
    size_t unknown = 0;  ///< Those, and any <unk> written in the text.
    size_t bytes = 0;    ///< Of the text, if its tokens spell all of it.
    bool normalised = true;
    bool pseudo = false;             ///< Each token was predicted from both sides.
    std::optional<double> accuracy;  ///< How often the first guess was right, if that was asked.
    std::string problem;             ///< Names the first token that was impossible or undefined.

    /// NaN for a model whose scores are not probabilities.
    double value() const;
    double withoutOov() const;
    double unknownRate() const {
        return static_cast<double>(unknown) / static_cast<double>(tokens + (pseudo ? unknown : 0));
    }
    /// Unlike perplexity, it can be compared across tokenisers. NaN if the tokens lose some of the text.
    double bitsPerByte() const;
    /// Those of its figures that it has, under the names of a run's curves.
    std::map<std::string, double> metrics() const;
    Json json() const;
    Table table() const;
};

Perplexity measurePerplexity(const CausalLm& model, const LmText& text, const Progress& progress = {});
/// Of what a text adds to the prompt with which it begins.
Perplexity perplexityAfter(const CausalLm& model, std::string_view prompt, std::string_view whole);

/// How well each direction of a model predicted a text.
struct TwoWayPerplexity {
    TwoWayPerplexity(const TwoWayLm& model, const TokenizedText& text, const Progress& progress = {});

    std::array<std::vector<double>, 2> probabilities;
    std::array<Perplexity, 2> directions;

    /// The geometric mean of the two.
    double value() const { return std::sqrt(directions[0].value() * directions[1].value()); }
    std::map<std::string, double> metrics() const;
    Json json() const;
    Table table() const;
};

/// A typed text, token by token.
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
