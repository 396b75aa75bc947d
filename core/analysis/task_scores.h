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

    /// The name of the one by which the task is judged.
    std::string metric() const;
    double value() const { return figures.at(metric()); }
    Json json() const;
    Table table() const;
};

/// "Accuracy", "Entity F1" and so on.
std::string scoreTitle(const std::string& metric);

/// Entities are counted as conlleval counts them.
TaskScore scoreLabelling(const Dataset& task, const LabelSet& labels, const Labelling& labelling);
/// Gives each word the label that it had most often in training, and anything else the most frequent label of all.
Labelling mostFrequentLabels(const Dataset& train, const LabelSet& labels, const Dataset& task);

/// Corpus BLEU with one reference and n-grams up to 4, without smoothing (Papineni et al. 2002).
double bleu(const std::vector<Words>& candidates, const std::vector<Words>& references);
/// On the translator's own tokens. Accuracy is the share of sentences that equal their references.
TaskScore scoreTranslator(const Translator& model, const Dataset& task, size_t beam, const Progress& progress = {});

/// What a model makes of a typed text, or of a pair.
struct TypedLabels {
    struct Answer {
        std::string label;
        double probability;
        std::string text;  ///< For a word or an entity, with its place in characters.
        size_t start = 0;
        size_t end = 0;
    };

    /// Throws if the model takes another number of texts.
    TypedLabels(const Labeller& model, const Words& texts);

    bool byWord;
    std::vector<Answer> answers;  ///< One for each word; or every label, the likeliest first; or one number.
    std::vector<Answer> entities;

    Json json() const;
    Table table() const;
};

}  // namespace lexiscope
