#include "core/analysis/task_scores.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/strings.h"
#include "core/math/statistics.h"
#include "core/text/unicode_breaks.h"

namespace lexiscope {
namespace {

double shareOf(size_t part, size_t whole) {
    return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

Json answersJson(const std::vector<TypedLabels::Answer>& answers, bool byWord) {
    Json all = Json::array();
    for (const auto& [label, probability, text, start, end] : answers) {
        all.push_back({{"label", label}, {"probability", probability}});
        if (byWord) all.back().update({{"text", text}, {"start", start}, {"end", end}});
    }
    return all;
}

}  // namespace

std::string TaskScore::metric() const {
    for (const char* name : {"bleu", "f1", "pearson"}) {
        if (figures.contains(name)) return name;
    }
    return "accuracy";
}

Json TaskScore::json() const {
    Json result{{"accuracy", nullptr}, {"examples", examples}, {"answers", answers}};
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
    if (metric == "f1" || metric == "bleu") return metric == "f1" ? "Entity F1" : "BLEU";
    return capitalised(metric);
}

TaskScore scoreLabelling(const Dataset& task, const LabelSet& labels, const Labelling& labelling) {
    TaskScore score{task.examples.size()};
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
        std::vector<std::string_view> guesses(truths.size());
        for (size_t i = 0; i < truths.size(); ++i) {
            if (truths[i].empty()) continue;
            guesses[i] = labels.names[labelling.chosen[score.answers++]];
            right += guesses[i] == truths[i] ? 1 : 0;
        }
        if (!labels.entities) continue;
        const std::vector<Entity> wanted = entitiesOf(truths);
        trueEntities += wanted.size();
        for (const Entity& found : entitiesOf(guesses)) {
            ++foundEntities;
            rightEntities += std::ranges::count(wanted, found);
        }
    }
    score.figures["accuracy"] = shareOf(right, score.answers);
    if (labels.entities)
        score.figures.insert({{"precision", shareOf(rightEntities, foundEntities)},
                              {"recall", shareOf(rightEntities, trueEntities)},
                              {"f1", shareOf(2 * rightEntities, foundEntities + trueEntities)}});
    return score;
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
        logPrecisions += std::log(shareOf(matched, offered)) / longest;
    }
    const auto length = [](const std::vector<Words>& all) {
        return std::transform_reduce(all.begin(), all.end(), size_t{0}, std::plus(), std::mem_fn(&Words::size));
    };
    return 100 * std::exp(logPrecisions + std::min(0.0, 1 - shareOf(length(references), length(candidates))));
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
            {{"accuracy", shareOf(equal, texts.size())}, {"bleu", bleu(candidates, references)}}};
}

TypedLabels::TypedLabels(const Labeller& model, const Words& texts)
    : byWord(model.labels().kind == Dataset::Kind::Tokens) {
    const LabelSet& labels = model.labels();
    const bool paired = labels.kind == Dataset::Kind::Pairs;
    if (texts.size() != (paired ? 2 : 1))
        throw UsageError("This model labels {}, and was given {}.", paired ? "a pair of texts" : "one text at a time",
                         countOf(texts.size(), "text"));
    Example example{qString(texts.front()).toStdString(), paired ? qString(texts.back()).toStdString() : ""};
    const std::vector<Place> places = wordPlaces(example.text);
    if (places.empty()) throw Error("The text has no words to label.");
    if (byWord) example.words = wordsOf(example.text);
    example.labels.assign(byWord ? places.size() : 1, "?");
    const auto [chosen, figures] = model.label({.kind = labels.kind, .examples = {example}}, {});
    if (labels.isNumeric()) answers.push_back({fmt::format("{:.4g}", figures.at(0)), NAN});
    if (!byWord) {
        for (size_t i = 0; i < labels.names.size(); ++i) answers.push_back({std::string(labels.names[i]), figures[i]});
        std::ranges::stable_sort(answers, std::greater(), &Answer::probability);
        return;
    }
    const auto spanOf = [&, text = std::string_view(example.text)](std::string_view label, size_t first, size_t end) {
        const std::string_view own = text.substr(places[first].begin, places[end - 1].end - places[first].begin);
        const size_t start = characterCount(text.substr(0, places[first].begin));
        double least = 1;
        for (size_t i = first; i < end; ++i)
            least = std::min<double>(least, figures[i * labels.names.size() + chosen[i]]);
        return Answer{std::string(label), least, std::string(own), start, start + characterCount(own)};
    };
    std::vector<std::string_view> tags;
    for (size_t i = 0; i < chosen.size(); ++i)
        answers.push_back(spanOf(tags.emplace_back(labels.names[chosen[i]]), i, i + 1));
    if (!labels.entities) return;
    for (const auto& [type, first, end] : entitiesOf(tags)) entities.push_back(spanOf(type, first, end));
}

Json TypedLabels::json() const {
    Json result{{"results", answersJson(answers, byWord)}};
    if (byWord) result["entities"] = answersJson(entities, true);
    return result;
}

Table TypedLabels::table() const {
    Table result{{"Word", "Label", "Probability"}};
    for (const Answer& answer : answers)
        result.rows.push_back({answer.text, answer.label, Cell::real(answer.probability, 3)});
    if (!byWord) result.eraseColumn("Word");
    if (std::isnan(answers.front().probability)) result.eraseColumn("Probability");
    return result;
}

}  // namespace lexiscope
