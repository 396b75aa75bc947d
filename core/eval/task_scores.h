#pragma once

#include <map>

#include "core/api/labeller.h"
#include "core/api/translator.h"
#include "core/base/table.h"

namespace lexiscope {

/// A model's metrics on a task. They are fractions, except BLEU, which runs to 100.
struct TaskScore {
    size_t examples = 0;
    size_t answers = 0;
    std::map<std::string, double> figures;  ///< Any of accuracy, f1, precision, recall, pearson and bleu.
    size_t cut = 0;                         ///< The number of examples that were truncated.

    /// Returns the name of the task's main metric.
    std::string metric() const;
    double value() const { return figures.at(metric()); }
    Json json() const;
    Table table() const;
};

/// Returns a metric's name for display, such as "Accuracy" or "F1".
std::string scoreTitle(const std::string& metric);

/// Returns the warning that `count` examples were truncated.
std::string cutNotice(size_t count);

/// Returns the memory needed to score the held-out datasets: a probability for each prediction and label.
uint64_t scoringBytes(const std::map<std::string, std::shared_ptr<const Dataset>>& tasks, const LabelSet& labels);
/// Returns predictions without their probabilities, where those would not fit in memory.
Labelling chosenLabels(const Labeller& model, const Dataset& task, const Progress& progress);

struct AnswerOverlap {
    bool exact = false;
    double f1 = 0;
};
/// Returns SQuAD's exact match and F1 against the best gold answer, ignoring case, punctuation and articles.
AnswerOverlap answerOverlap(std::string_view prediction, const Words& answers);
inline std::string spanText(const Example& example, ByteSpan span) {
    return example.second.substr(span.begin, span.end - span.begin);
}

/// Scores predictions. Entities are counted as by conlleval. For spans, accuracy means exact match.
TaskScore scoreLabelling(const Dataset& task, const LabelSet& labels, const Labelling& labelling);
/// The most-frequent-class baseline: each word gets its commonest label in training, and all else the commonest label.
Labelling mostFrequentLabels(const Dataset& train, const LabelSet& labels, const Dataset& task);

/// Corpus BLEU with one reference and n-grams up to 4, without smoothing (Papineni et al. 2002).
double bleu(const std::vector<Words>& candidates, const std::vector<Words>& references);
/// Scores on the translator's own tokens. Accuracy is the fraction of sentences that equal their references.
TaskScore scoreTranslator(const Translator& model, const Dataset& task, size_t beam, const Progress& progress = {});

/// Returns the score that chance seldom exceeds on this task: the baseline plus two standard errors.
double chanceLevel(const Dataset& task, const LabelSet& labels, double baseline);

}  // namespace lexiscope
