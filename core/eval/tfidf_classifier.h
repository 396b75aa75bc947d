#pragma once

#include "core/api/labeller.h"

namespace lexiscope {

/// A baseline without a network: logistic or linear regression on the TF-IDF of unigrams and bigrams. A pair of texts
/// has the features of each text, and features for the words that they do and do not share.
class TfIdfClassifier {
public:
    TfIdfClassifier(const Dataset& train, LabelSet labels);

    Labelling label(const Dataset& task) const;

    /// Estimates the memory that training takes.
    static uint64_t bytesFor(const Dataset& train, const LabelSet& labels);

private:
    using Row = std::vector<std::pair<WordId, float>>;

    Row rowOf(const Example& example) const;
    /// The probability of each label, or the standardised number.
    Vector outputsFor(const Row& row) const;

    LabelSet labels_;
    WordList terms_;
    Vector idf_;
    Matrix weights_;  ///< (terms + 1, outputs). The last row is the bias.
};

}  // namespace lexiscope
