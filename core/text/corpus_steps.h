#pragma once

#include "core/text/tokenizer.h"

namespace lexiscope {

Declaration corpusStepsDeclaration();

/// Preprocessing between tokenisation and training: deduplication, sampling of sentences and phrase detection.
struct CorpusSteps {
    /// Missing settings take their defaults, and unrelated ones are ignored.
    explicit CorpusSteps(const Json& settings);

    bool any() const { return dropRepeats || maxTokens > 0 || phrasePasses > 0; }
    /// Returns a cache key, which is equal for steps that have the same effect.
    std::string key() const;
    /// Applies every step to `text`. In `others`, only the phrases that were found in `text` are joined.
    void apply(TokenizedText& text, const std::vector<TokenizedText*>& others = {}) const;

    bool dropRepeats;
    size_t maxTokens;
    size_t phrasePasses;
    double threshold;
    double discount;
    uint64_t seed;
};

}  // namespace lexiscope
