#pragma once

#include "core/math/sparse_matrix.h"
#include "core/text/tokenizer.h"

namespace lexiscope {

struct ContextWindow {
    size_t reach;
    bool byDistance = false;  ///< Whether a word d positions away has the weight 1 / d.
    bool rightOnly = false;
};

/// The word-word co-occurrence matrix, counted within sentences. Rows are computed on demand from an index of the text,
/// so the whole matrix is never stored. Out-of-vocabulary tokens are removed first, as word2vec and GloVe do.
class Cooccurrences {
public:
    /// The vocabulary is the first `words` types.
    Cooccurrences(const TokenizedText& text, size_t words, ContextWindow window);

    size_t words() const { return starts_.size() - 1; }
    /// Adds the word's nonzero counts to `row`, in column order. Thread-safe.
    void count(WordId word, SparseRow& row) const;
    /// Returns the sum of each row, assuming an unweighted, symmetric window.
    std::vector<double> totals() const;

private:
    static constexpr WordId sentenceBreak = UINT32_MAX;

    ContextWindow window_;
    std::vector<WordId> stream_{sentenceBreak};
    std::vector<size_t> starts_{0};
    std::vector<uint32_t> positions_;  ///< Positions in stream_, grouped by word.
};

/// Estimates the number of nonzero cells in the co-occurrence matrix from the word counts alone.
size_t expectedCells(const Vocabulary& vocabulary, size_t reach);

/// Returns the term-document matrix, (words, documents), for the first `words` types.
SparseMatrix termCounts(const TokenizedText& text, size_t words);

}  // namespace lexiscope
