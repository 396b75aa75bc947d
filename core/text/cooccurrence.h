#pragma once

#include "core/math/sparse_matrix.h"
#include "core/text/tokenizer.h"

namespace lexiscope {

struct ContextWindow {
    size_t reach;
    bool byDistance = false;  ///< A word d places away counts 1 / d.
    bool rightOnly = false;
};

/// How often words occur near each other within sentences. It holds an index of the text and counts one row at a time,
/// so the table need never be whole. Types outside the vocabulary are taken out first, as word2vec and GloVe do.
class Cooccurrences {
public:
    /// The vocabulary is the first `words` types.
    Cooccurrences(const TokenizedText& text, size_t words, ContextWindow window);

    size_t words() const { return starts_.size() - 1; }
    /// Adds the word's cells to `row`, in the order of their columns. Any thread may call it.
    void count(WordId word, SparseRow& row) const;
    /// The sum of each row, for a plain window to both sides.
    std::vector<double> totals() const;

private:
    static constexpr WordId sentenceBreak = UINT32_MAX;

    ContextWindow window_;
    std::vector<WordId> stream_{sentenceBreak};
    std::vector<size_t> starts_{0};
    std::vector<uint32_t> places_;  ///< In the stream, word by word.
};

/// About how many cells the table has, from the words' counts alone.
size_t expectedCells(const Vocabulary& vocabulary, size_t reach);

/// How often each of the first `words` types occurs in each document.
SparseMatrix termCounts(const TokenizedText& text, size_t words);

}  // namespace lexiscope
