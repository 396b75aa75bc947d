// Error analysis for models that predict labels.
#pragma once

#include <cmath>

#include "core/eval/task_scores.h"

namespace lexiscope {

/// One prediction and its gold label.
struct Judgement {
    size_t example;
    size_t word;
    std::string truth;
    std::string prediction;
    double probability = NAN;      ///< The probability of the prediction.
    double goldProbability = NAN;  ///< NaN unless the gold label is among the model's choices.
    double severity = 0;  ///< A wrong prediction's probability, or a regression's absolute error; 0 if correct.
};

/// Returns a judgement for each gold label.
std::vector<Judgement> judgementsOn(const Dataset& task, const LabelSet& labels, const Labelling& labelling);
/// Returns the mean cross-entropy, −ln p(gold label), over the labels that have a probability.
std::optional<double> meanLoss(const Dataset& task, const LabelSet& labels, const Labelling& labelling);

class Diagnosis {
public:
    /// A gold class and a predicted class.
    using ConfusionCell = std::pair<std::string, std::string>;

    Diagnosis(std::shared_ptr<const Dataset> task, const Labeller& model, const Progress& progress);

    const std::string& taskName() const { return task_->name; }
    /// Returns the gold and predicted classes, the most frequent first. Regression, choices and spans have none.
    const WordList& classes() const { return classes_; }
    size_t count(size_t truth, size_t prediction) const;
    Table confusionTable() const;
    Table classTable() const;
    /// Lists the worst errors, or the examples in one cell of the confusion matrix, the most confident first.
    Table exampleTable(const std::optional<ConfusionCell>& cell, size_t most) const;

    TaskScore score;

private:
    std::shared_ptr<const Dataset> task_;
    std::vector<Judgement> judgements_;
    WordList classes_;
    std::map<std::pair<size_t, size_t>, size_t> counts_;
};

}  // namespace lexiscope
