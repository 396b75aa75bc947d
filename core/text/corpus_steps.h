#pragma once

#include "core/text/tokenizer.h"

namespace lexiscope {

Declaration corpusStepsDeclaration();

/// What is done to a text between tokenising and training: repeats are dropped, a sample is drawn, phrases are joined.
struct CorpusSteps {
    /// `settings` may lack any of its keys, and have others.
    explicit CorpusSteps(const Json& settings);

    bool any() const { return dropRepeats || mostTokens > 0 || phrasePasses > 0; }
    /// Equal for steps that do the same.
    std::string key() const;
    /// `others` only get the phrases that `text` has.
    void apply(TokenizedText& text, const std::vector<TokenizedText*>& others = {}) const;

    bool dropRepeats;
    size_t mostTokens;
    size_t phrasePasses;
    double threshold;
    double discount;
    uint64_t seed;
};

}  // namespace lexiscope
