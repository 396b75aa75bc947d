#pragma once

#include "core/api/labeller.h"

namespace lexiscope {

/// The score to beat without a network: logistic regression, or least squares for numbers, on the TF-IDF of words and
/// pairs of neighbouring words. Two texts have those of each, and the words that they share or do not.
class TfIdfClassifier {
public:
    TfIdfClassifier(const Dataset& train, LabelSet labels);

    Labelling label(const Dataset& task) const;

    /// The memory that training one takes.
    static uint64_t bytesFor(const Dataset& train, const LabelSet& labels);

private:
    using Row = std::vector<std::pair<WordId, float>>;

    Row rowOf(const Example& example) const;
    /// The probability of each label, or the standardised number.
    Vector outputsFor(const Row& row) const;

    LabelSet labels_;
    WordList terms_;
    Vector rarities_;
    Matrix weights_;  ///< A row for each term, and a last one for the bias.
};

}  // namespace lexiscope
