#pragma once

#include <string>
#include <vector>

#include "core/base/table.h"
#include "core/text/corpus.h"
#include "core/text/tokenizer.h"

namespace lexiscope {

/// A corpus with its tokens and their places.
struct IndexedCorpus {
    IndexedCorpus(Corpus source, const TextSettings& textSettings, const Progress& progress = {},
                  Spans places = Spans::Keep);

    Warnings warnings() const;
    /// One row of totals.
    Table counts() const;
    /// The most frequent types, with rank and count.
    Table frequencies(size_t limit) const;

    /// The first sentences as lists of tokens, cut off after `maxTokens` in all.
    std::vector<std::vector<std::string>> preview(size_t maxTokens) const;

    Corpus corpus;
    TextSettings settings;
    TokenizedText text;
};

/// One use of a word, between what precedes and follows it in its sentence.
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

/// Uses of a word or phrase, at most `limit` of them, spread evenly over the corpus.
Concordance findUses(const IndexedCorpus& corpus, std::string_view phrase, size_t limit);

/// Places among a text's tokens.
struct Occurrence {
    uint32_t sentenceBegin;
    uint32_t position;
    uint32_t sentenceEnd;
    size_t length = 1;
};

/// Likewise, those uses of one type that are wanted.
Concordance findUsesWhere(const IndexedCorpus& corpus, WordId word,
                          const std::function<bool(const Occurrence&)>& wanted, size_t limit);

}  // namespace lexiscope
