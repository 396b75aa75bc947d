#pragma once

#include "core/api/word_insides.h"
#include "core/base/equation.h"
#include "core/math/weighting.h"
#include "core/queries/common/query.h"
#include "core/text/concordance.h"

namespace lexiscope {

/// A readable excerpt of a term-document or co-occurrence matrix: as counts, as PPMI or TF-IDF weights, and after
/// truncated SVD. The counts and totals are those of the whole corpus.
class CountExcerpt {
public:
    static Signature signature();
    explicit CountExcerpt(QueryContext& context);
    Report report(QueryContext& context) const;

    /// A matrix with at most this many rows and columns is shown whole.
    static constexpr size_t wholeLimit = 40;

    /// The rows are the words meant by `text`; with no text, a small vocabulary is shown whole.
    /// `vectors` must have been counted from this corpus.
    CountExcerpt(std::shared_ptr<const IndexedCorpus> corpus, const WordVectors& vectors, const Counted::Recipe& recipe,
                 std::string_view text);

    std::vector<std::string> rows;
    std::vector<std::string> columns;
    Vector counts;  ///< (rows, columns), like `weights`. `factors` is (rows, singular values).
    Vector weights;
    Vector factors;
    std::vector<double> singularValues;
    bool whole = false;
    size_t trainedWindow = 0;

    const Counted::Recipe& recipe() const { return recipe_; }
    /// Returns "PPMI", "TF-IDF", or "Weights" for raw counts.
    std::string weightingName() const;
    /// Returns the row and column of the largest weight.
    std::pair<size_t, size_t> strongestCell() const;
    /// Returns the computation of one weight, with the name, formula and value of each step.
    Table arithmetic(size_t row, size_t column) const;
    Equation equation(size_t row, size_t column) const;
    Concordance sentences(size_t row, size_t column, size_t limit) const;
    Table table(const Vector& values, int decimals) const;

private:
    double weightOf(size_t row, size_t column, double count) const;
    void chooseColumns(const std::vector<SparseRow>& full, size_t width);

    std::shared_ptr<const IndexedCorpus> corpus_;
    Counted::Recipe recipe_;
    size_t words_;
    std::vector<WordId> rowIds_;
    std::vector<uint32_t> columnIds_;
    std::vector<size_t> documentFrequencies_;  ///< The document frequency of each row's word.
    std::optional<Ppmi> ppmi_;
};

/// Returns the documents that best match a text, each with its number from 1, its cosine and its first words.
Table searchDocuments(const IndexedCorpus& corpus, const WordVectors& vectors, const DocumentSearch& model,
                      std::string_view text, size_t count);

}  // namespace lexiscope
