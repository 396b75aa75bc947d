#pragma once

#include <map>

#include "core/api/labeller.h"
#include "core/api/translator.h"
#include "core/base/table.h"

namespace lexiscope {

/// Figures are fractions, but BLEU runs to 100. Each is there if the task has it.
struct TaskScore {
    size_t examples = 0;
    size_t answers = 0;
    std::map<std::string, double> figures;  ///< Of accuracy, f1, precision, recall, pearson and bleu.
    size_t cut = 0;                         ///< Examples that were too long to read whole.

    /// The name of the one by which the task is judged.
    std::string metric() const;
    double value() const { return figures.at(metric()); }
    Json json() const;
    Table table() const;
};

/// "Accuracy", "F1" and so on.
std::string scoreTitle(const std::string& metric);

/// What to say when so many examples were too long.
std::string cutNotice(size_t count);

/// The memory that scoring the held-out ones of these tasks takes: a probability for each answer and label.
uint64_t scoringBytes(const std::map<std::string, std::shared_ptr<const Dataset>>& tasks, const LabelSet& labels);
/// The model's choices without its probabilities, which for many examples and labels would not fit in memory.
Labelling chosenLabels(const Labeller& model, const Dataset& task, const Progress& progress);

struct AnswerOverlap {
    bool exact = false;
    double f1 = 0;
};
/// With the nearest of the right answers, as SQuAD scores it: by words, without case, punctuation and articles.
AnswerOverlap answerOverlap(std::string_view guess, const Words& answers);
inline std::string spanText(const Example& example, ByteSpan span) {
    return example.second.substr(span.begin, span.end - span.begin);
}

/// Entities are counted as conlleval counts them. For spans, accuracy is the share of exact matches.
TaskScore scoreLabelling(const Dataset& task, const LabelSet& labels, const Labelling& labelling);
/// Gives each word the label that it had most often in training, and anything else the most frequent label of all.
Labelling mostFrequentLabels(const Dataset& train, const LabelSet& labels, const Dataset& task);

/// Corpus BLEU with one reference and n-grams up to 4, without smoothing (Papineni et al. 2002).
double bleu(const std::vector<Words>& candidates, const std::vector<Words>& references);
/// On the translator's own tokens. Accuracy is the share of sentences that equal their references.
TaskScore scoreTranslator(const Translator& model, const Dataset& task, size_t beam, const Progress& progress = {});

/// The score that luck alone seldom passes on this task: the baseline's, plus two standard errors for so many answers.
double chanceLevel(const Dataset& task, const LabelSet& labels, double baseline);

}  // namespace lexiscope
