#pragma once

#include <string>
#include <vector>

#include "core/base/table.h"
#include "core/text/corpus.h"
#include "core/text/tokenizer.h"

namespace lexiscope {

/// A corpus with its tokens and their byte spans.
struct IndexedCorpus {
    IndexedCorpus(Corpus source, const TextSettings& textSettings, const Progress& progress = {},
                  Spans spans = Spans::Keep);

    Warnings warnings() const;
    /// Returns one row of totals: tokens, types, hapax legomena, sentences and documents.
    Table counts() const;
    /// Returns the most frequent types, with rank and count.
    Table frequencies(size_t limit) const;

    /// Returns the first sentences as lists of tokens, truncated to `maxTokens` in all.
    std::vector<std::vector<std::string>> preview(size_t maxTokens) const;

    Corpus corpus;
    TextSettings settings;
    TokenizedText text;
};

/// One occurrence of a word, with its left and right context in the sentence.
struct Use {
    std::string left;
    std::string match;
    std::string right;
};

struct Concordance {
    size_t total = 0;
    std::vector<Use> uses;

    Table table() const;
};

/// Finds at most `limit` occurrences of a word or phrase, spread evenly over the corpus.
Concordance findUses(const IndexedCorpus& corpus, std::string_view phrase, size_t limit);

/// The token positions of a match and of its sentence.
struct Occurrence {
    uint32_t sentenceBegin;
    uint32_t position;
    uint32_t sentenceEnd;
    size_t length = 1;
};

/// Finds at most `limit` occurrences of one type for which `wanted` is true, spread evenly over the corpus.
Concordance findUsesWhere(const IndexedCorpus& corpus, WordId word,
                          const std::function<bool(const Occurrence&)>& wanted, size_t limit);

}  // namespace lexiscope
