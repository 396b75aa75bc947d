#pragma once

#include "core/api/causal_lm.h"
#include "core/queries/common/query.h"

namespace lexiscope {

/// An n-gram model as a lecturer writes it down: tables of counts and probabilities, with a row for each history and a
/// column for each next word, and one sentence's probability as a product.
class NgramTable {
public:
    /// A model with at most this many symbols is shown whole. A larger one shows the words of the sentence.
    static constexpr size_t wholeLimit = 24;

    struct Place {
        size_t row;
        size_t column;
    };

    /// One word's probability in the sentence's product.
    struct Factor {
        Place cell;
        double probability;
        Equation fraction;
    };

    static Signature signature();
    /// Declares --cell, which report() reads.
    static Setting cellOption();
    explicit NgramTable(QueryContext& context);
    /// A blank sentence is replaced by the model's likeliest words.
    NgramTable(std::shared_ptr<const NgramLm> model, std::string_view typed);
    Report report(QueryContext& context) const;

    std::string sentence;
    Words histories;
    Words words;
    std::vector<double> counts;         ///< (histories, words), like `probabilities`. Empty for an imported model.
    std::vector<double> probabilities;  ///< NaN where a probability is 0 / 0.
    std::vector<Factor> factors;
    double log10 = 0;  ///< Of the sentence's probability.
    bool whole = false;

    const NgramLm& model() const { return *model_; }
    /// Returns a name such as "P(sam | am)".
    std::string nameOf(Place cell) const;
    /// Returns the cell of a history and a word, or else the sentence's last word before its end.
    Place cellOf(const std::string& history, const std::string& word) const;
    NgramLm::Arithmetic arithmetic(Place cell) const {
        return model_->explain(prefixes_.at(cell.row), ids_.at(cell.column));
    }
    /// Returns the sentence's probability, which may be too small for a double, as text.
    std::string productText() const;
    Table table(const std::vector<double>& values) const;
    Table factorTable() const;

private:
    /// These two return the row or the column, which they add if it is new.
    size_t rowOf(std::span<const WordId> prefix);
    size_t columnOf(WordId word);
    void addAllSeen();

    std::shared_ptr<const NgramLm> model_;
    std::vector<std::vector<WordId>> prefixes_;  ///< For each row, the start of a sentence that ends in its history.
    std::vector<WordId> ids_;
};

}  // namespace lexiscope
