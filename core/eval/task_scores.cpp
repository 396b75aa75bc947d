#include "core/eval/task_scores.h"

#include <QRegularExpression>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/strings.h"
#include "core/math/statistics.h"

namespace lexiscope {
namespace {

double fractionOf(size_t part, size_t whole) {
    return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

QStringList answerWords(std::string_view answer) {
    static const QRegularExpression signs(R"([!-/:-@\[-`{-~])");
    static const QRegularExpression articles(R"(\b(a|an|the)\b)", QRegularExpression::UseUnicodePropertiesOption);
    return qString(answer).toLower().remove(signs).replace(articles, " ").simplified().split(' ', Qt::SkipEmptyParts);
}

void scoreOpenAnswers(const Dataset& task, const Labelling& labelling, TaskScore& score) {
    score.answers = task.examples.size();
    size_t right = 0;
    double overlaps = 0;
    for (size_t i = 0; i < score.answers; ++i) {
        const Example& example = task.examples[i];
        const AnswerOverlap own =
            task.kind == Dataset::Kind::Spans
                ? answerOverlap(spanText(example, labelling.spans[i]), example.answers)
                : AnswerOverlap{example.labels.front() == std::to_string(labelling.chosen[i] + 1)};
        right += own.exact ? 1 : 0;
        overlaps += own.f1;
    }
    score.figures["accuracy"] = fractionOf(right, score.answers);
    if (task.kind == Dataset::Kind::Spans) score.figures["f1"] = overlaps / static_cast<double>(score.answers);
}

}  // namespace

AnswerOverlap answerOverlap(std::string_view prediction, const Words& answers) {
    const QStringList predicted = answerWords(prediction);
    AnswerOverlap best;
    for (const std::string& answer : answers) {
        const QStringList wanted = answerWords(answer);
        QStringList left = wanted;
        for (const QString& word : predicted) left.removeOne(word);
        best = {best.exact || wanted == predicted,
                std::max(best.f1, fractionOf(2 * (wanted.size() - left.size()), wanted.size() + predicted.size()))};
    }
    return best;
}

std::string TaskScore::metric() const {
    for (const char* name : {"bleu", "f1", "pearson"}) {
        if (figures.contains(name)) return name;
    }
    return "accuracy";
}

Json TaskScore::json() const {
    Json result{{"accuracy", nullptr}, {"examples", examples}, {"answers", answers}, {"cut", cut}};
    result.update(figures);
    return result;
}

Table TaskScore::table() const {
    Table result{{"Examples", "Answers"}, {{Cell::integer(examples), Cell::integer(answers)}}};
    for (const auto& [name, figure] : figures) {
        result.columns.push_back(scoreTitle(name));
        result.rows[0].push_back(Cell::real(figure, name == "bleu" ? 2 : 4));
    }
    return result;
}

std::string scoreTitle(const std::string& metric) {
    if (metric == "f1" || metric == "bleu") return metric == "f1" ? "F1" : "BLEU";
    return capitalised(metric);
}

std::string cutNotice(size_t count) {
    return fmt::format("{} too long for the model, and cut.",
                       countOf(count, "example") + (count == 1 ? " was" : " were"));
}

uint64_t scoringBytes(const std::map<std::string, std::shared_ptr<const Dataset>>& tasks, const LabelSet& labels) {
    size_t answers = 0;
    for (const auto& [role, task] : tasks) answers = std::max(answers, role == "train" ? 0 : task->labels().size());
    // The probabilities are held in parts and then whole, in a vector that doubles as it grows.
    return 3 * sizeof(float) * answers * labels.names.size();
}

Labelling chosenLabels(const Labeller& model, const Dataset& task, const Progress& progress) {
    constexpr size_t mostFigures = 4'000'000;
    const size_t count = task.examples.size();
    const size_t parts = 1 + task.labels().size() * model.labels().names.size() / mostFigures;
    if (parts == 1) return model.label(task, progress);
    Labelling all;
    for (size_t first = 0, each = count / parts + 1; first < count; first += each) {
        progress.step("Scoring", static_cast<double>(first) / static_cast<double>(count));
        const auto some = std::span(task.examples).subspan(first, std::min(each, count - first));
        Labelling own =
            model.label({task.name, task.kind, {some.begin(), some.end()}}, {.stopRequested = progress.stopRequested});
        own.figures.clear();
        all.append(own);
    }
    return all;
}

TaskScore scoreLabelling(const Dataset& task, const LabelSet& labels, const Labelling& labelling) {
    TaskScore score{.examples = task.examples.size(), .cut = labelling.cut};
    if (labels.isOpen()) {
        scoreOpenAnswers(task, labelling, score);
        return score;
    }
    if (labels.isNumeric()) {
        std::vector<double> truths;
        for (const std::string_view label : task.labels()) truths.push_back(labelValue(label).value_or(NAN));
        score.answers = truths.size();
        score.figures["pearson"] = pearson(truths, {labelling.figures.begin(), labelling.figures.end()}).value_or(0);
        return score;
    }
    size_t right = 0;
    size_t trueEntities = 0;
    size_t foundEntities = 0;
    size_t rightEntities = 0;
    for (const Example& example : task.examples) {
        const std::vector<std::string_view> truths(example.labels.begin(), example.labels.end());
        std::vector<std::string_view> predictions(truths.size());
        for (size_t i = 0; i < truths.size(); ++i) {
            if (truths[i].empty()) continue;
            predictions[i] = labels.names[labelling.chosen[score.answers++]];
            right += predictions[i] == truths[i] ? 1 : 0;
        }
        if (!labels.entities) continue;
        const std::vector<Entity> wanted = entitiesOf(truths);
        trueEntities += wanted.size();
        for (const Entity& found : entitiesOf(predictions)) {
            ++foundEntities;
            rightEntities += std::ranges::count(wanted, found);
        }
    }
    score.figures["accuracy"] = fractionOf(right, score.answers);
    if (labels.entities)
        score.figures.insert({{"precision", fractionOf(rightEntities, foundEntities)},
                              {"recall", fractionOf(rightEntities, trueEntities)},
                              {"f1", fractionOf(2 * rightEntities, foundEntities + trueEntities)}});
    return score;
}

double chanceLevel(const Dataset& task, const LabelSet& labels, double baseline) {
    const auto answers = static_cast<double>(std::max<size_t>(1, task.labels().size()));
    if (labels.isNumeric()) return 2 / std::sqrt(answers);
    const double share = std::clamp(baseline, 0.05, 0.95);
    return baseline + 2 * std::sqrt(share * (1 - share) / answers);
}

Labelling mostFrequentLabels(const Dataset& train, const LabelSet& labels, const Dataset& task) {
    std::map<std::string_view, std::map<uint32_t, size_t>> counts;
    for (const Example& example : train.examples) {
        for (size_t i = 0; i < example.words.size(); ++i) {
            if (const auto label = labels.names.find(example.labels[i])) ++counts[example.words[i]][*label];
        }
    }
    Labelling result;
    for (const Example& example : task.examples) {
        for (size_t i = 0; i < example.labels.size(); ++i) {
            if (example.labels[i].empty()) continue;
            const auto seen = example.words.empty() ? counts.end() : counts.find(example.words[i]);
            result.chosen.push_back(
                seen == counts.end() ? 0 : std::ranges::max_element(seen->second, {}, [](const auto& each) {
                                               return each.second;
                                           })->first);
        }
    }
    if (labels.isNumeric()) result.figures.assign(result.chosen.size(), static_cast<float>(labels.mean));
    return result;
}

double bleu(const std::vector<Words>& candidates, const std::vector<Words>& references) {
    constexpr ptrdiff_t longest = 4;
    double logPrecisions = 0;
    for (ptrdiff_t order = 1; order <= longest; ++order) {
        size_t matched = 0;
        size_t offered = 0;
        for (size_t i = 0; i < candidates.size(); ++i) {
            std::map<Words, int> left;
            for (auto word = references[i].begin(); references[i].end() - word >= order; ++word)
                ++left[Words(word, word + order)];
            for (auto word = candidates[i].begin(); candidates[i].end() - word >= order; ++word, ++offered)
                matched += left[Words(word, word + order)]-- > 0 ? 1 : 0;
        }
        if (matched == 0) return 0;
        logPrecisions += std::log(fractionOf(matched, offered)) / longest;
    }
    const auto length = [](const std::vector<Words>& all) {
        return std::transform_reduce(all.begin(), all.end(), size_t{0}, std::plus(), std::mem_fn(&Words::size));
    };
    return 100 * std::exp(logPrecisions + std::min(0.0, 1 - fractionOf(length(references), length(candidates))));
}

TaskScore scoreTranslator(const Translator& model, const Dataset& task, size_t beam, const Progress& progress) {
    Words texts;
    std::vector<Words> references;
    for (const Example& example : task.examples) {
        texts.push_back(example.text);
        references.push_back(tokensOf(example.second, model.textSettings()));
    }
    std::vector<Words> candidates;
    size_t equal = 0;
    for (Translator::Translation& translation : model.translate(texts, beam, progress)) {
        equal += translation.words == references[candidates.size()] ? 1 : 0;
        candidates.push_back(std::move(translation.words));
    }
    return {texts.size(),
            texts.size(),
            {{"accuracy", fractionOf(equal, texts.size())}, {"bleu", bleu(candidates, references)}}};
}

}  // namespace lexiscope
