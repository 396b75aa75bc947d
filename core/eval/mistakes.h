// Where a model of a task goes wrong.
#pragma once

#include <cmath>

#include "core/eval/task_scores.h"

namespace lexiscope {

/// One answer beside the truth.
struct Judgement {
    size_t example;
    size_t word;
    std::string truth;
    std::string guess;
    double probability = NAN;  ///< Of the guess.
    double ofTruth = NAN;      ///< Where the truth is among what it chooses from.
    double harm = 0;           ///< How sure a wrong answer was, or how far off a number. 0 if it is right.
};

/// One for each known label.
std::vector<Judgement> judgementsOn(const Dataset& task, const LabelSet& labels, const Labelling& labelling);
/// The mean of −ln p of the truth, where there are such probabilities.
std::optional<double> meanLoss(const Dataset& task, const LabelSet& labels, const Labelling& labelling);

class Diagnosis {
public:
    /// A true class, and the one that was guessed.
    using ConfusionCell = std::pair<std::string, std::string>;

    Diagnosis(std::shared_ptr<const Dataset> task, const Labeller& model, const Progress& progress);

    const std::string& taskName() const { return task_->name; }
    /// Those that are true or guessed, the most frequent first. Numbers, choices and spans have none.
    const WordList& classes() const { return classes_; }
    size_t count(size_t truth, size_t guess) const;
    Table confusionTable() const;
    Table classTable() const;
    /// The worst mistakes, or every answer in one cell of the confusion matrix, the surest first.
    Table exampleTable(const std::optional<ConfusionCell>& cell, size_t most) const;

    TaskScore score;

private:
    std::shared_ptr<const Dataset> task_;
    std::vector<Judgement> judgements_;
    WordList classes_;
    std::map<std::pair<size_t, size_t>, size_t> counts_;
};

}  // namespace lexiscope
