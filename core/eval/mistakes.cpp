#include "core/eval/mistakes.h"

#include <algorithm>

#include "core/base/strings.h"

namespace lexiscope {
namespace {

/// Returns the text to show for a prediction: a word in its context, or a question without its passage.
std::string shownText(const Dataset& task, const Judgement& judgement) {
    const Example& example = task.examples[judgement.example];
    if (task.kind == Dataset::Kind::Pairs) return example.text + " | " + example.second;
    if (task.kind != Dataset::Kind::Tokens) return example.text;
    constexpr size_t reach = 6;
    Words words;
    for (size_t i = judgement.word - std::min(judgement.word, reach);
         i < std::min(example.words.size(), judgement.word + reach); ++i)
        words.push_back(i == judgement.word ? fmt::format("[{}]", example.words[i]) : example.words[i]);
    return join(words, " ");
}

/// Scores one classification. `figures` points at its probabilities, and is advanced past them.
void judgeChoice(const Example& example, const LabelSet& labels, uint32_t chosen, const float*& figures,
                 Judgement& own) {
    const bool open = labels.isOpen();
    const auto number = parseNumber<int64_t>(own.truth);
    const std::optional<size_t> right = !open    ? labels.names.find(own.truth)
                                        : number ? std::optional<WordId>(*number - 1)
                                                 : std::nullopt;
    own.prediction = open ? example.answers.at(chosen) : std::string(labels.names[chosen]);
    own.probability = figures[chosen];
    if (right) own.goldProbability = figures[*right];
    if (right && open) own.truth = example.answers.at(*right);
    own.severity = right == chosen ? 0 : own.probability;
    figures += open ? example.answers.size() : labels.names.size();
}

}  // namespace

std::vector<Judgement> judgementsOn(const Dataset& task, const LabelSet& labels, const Labelling& labelling) {
    std::vector<Judgement> all;
    const float* figures = labelling.figures.data();
    for (size_t i = 0; i < task.examples.size(); ++i) {
        const Example& example = task.examples[i];
        for (size_t word = 0; word < example.labels.size(); ++word) {
            if (example.labels[word].empty()) continue;
            Judgement own{i, word, example.labels[word]};
            if (labels.isNumeric()) {
                own.prediction = fmt::format("{:.4g}", *figures);
                own.severity = std::abs(*figures++ - labelValue(own.truth).value_or(NAN));
            } else if (labels.kind == Dataset::Kind::Spans) {
                own.prediction = spanText(example, labelling.spans[i]);
                own.probability = *figures++;
                own.severity = answerOverlap(own.prediction, example.answers).exact ? 0 : own.probability + 1e-9;
            } else {
                judgeChoice(example, labels, labelling.chosen[all.size()], figures, own);
            }
            all.push_back(std::move(own));
        }
    }
    return all;
}

std::optional<double> meanLoss(const Dataset& task, const LabelSet& labels, const Labelling& labelling) {
    double total = 0;
    size_t count = 0;
    for (const Judgement& each : judgementsOn(task, labels, labelling)) {
        if (std::isnan(each.goldProbability)) continue;
        total -= std::log(std::max(each.goldProbability, 1e-38));
        ++count;
    }
    return count > 0 ? std::optional(total / static_cast<double>(count)) : std::nullopt;
}

Diagnosis::Diagnosis(std::shared_ptr<const Dataset> task, const Labeller& model, const Progress& progress)
    : task_(std::move(task)) {
    const Labelling labelling = model.label(*task_, progress);
    score = scoreLabelling(*task_, model.labels(), labelling);
    judgements_ = judgementsOn(*task_, model.labels(), labelling);
    if (model.labels().names.size() == 0) return;
    TokenizedText truths;
    WordList seen;
    for (const Judgement& each : judgements_) truths.tokens.push_back(seen.add(each.truth));
    truths.numberByCount(seen);
    classes_ = truths.types.words;
    for (const Judgement& each : judgements_) ++counts_[{classes_.add(each.truth), classes_.add(each.prediction)}];
}

size_t Diagnosis::count(size_t truth, size_t prediction) const {
    const auto found = counts_.find({truth, prediction});
    return found != counts_.end() ? found->second : 0;
}

Table Diagnosis::confusionTable() const {
    Table table{{"True / predicted"}};
    for (size_t truth = 0; truth < classes_.size(); ++truth) {
        table.columns.emplace_back(classes_[truth]);
        table.rows.push_back({table.columns.back()});
        for (size_t prediction = 0; prediction < classes_.size(); ++prediction)
            table.rows.back().push_back(Cell::integer(count(truth, prediction)));
    }
    return table;
}

Table Diagnosis::classTable() const {
    std::vector<size_t> truths(classes_.size());
    std::vector<size_t> predicted(classes_.size());
    for (const auto& [cell, times] : counts_) {
        truths[cell.first] += times;
        predicted[cell.second] += times;
    }
    const auto share = [](size_t part, size_t whole) {
        return whole == 0 ? Cell::figure("") : Cell::real(static_cast<double>(part) / static_cast<double>(whole), 3);
    };
    Table table{{"Class", "Count", "Precision", "Recall", "F1"}};
    for (size_t i = 0; i < classes_.size(); ++i)
        table.rows.push_back({std::string(classes_[i]), Cell::integer(truths[i]), share(count(i, i), predicted[i]),
                              share(count(i, i), truths[i]), share(2 * count(i, i), truths[i] + predicted[i])});
    return table;
}

Table Diagnosis::exampleTable(const std::optional<ConfusionCell>& cell, size_t most) const {
    std::vector<const Judgement*> chosen;
    for (const Judgement& each : judgements_) {
        if (cell ? ConfusionCell(each.truth, each.prediction) == *cell : each.severity > 0) chosen.push_back(&each);
    }
    std::ranges::stable_sort(chosen, std::greater(),
                             [&](const Judgement* each) { return cell ? each->probability : each->severity; });
    chosen.resize(std::min(chosen.size(), most));
    Table table{{"Text", "True", "Guessed", "Probability"}};
    for (const Judgement* each : chosen)
        table.rows.push_back({qString(shownText(*task_, *each)).simplified().toStdString(), each->truth,
                              each->prediction, Cell::real(each->probability, 3)});
    if (std::isnan(judgements_.front().probability)) table.eraseColumn("Probability");
    return table;
}

}  // namespace lexiscope
