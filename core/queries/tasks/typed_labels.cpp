#include "core/queries/tasks/typed_labels.h"

#include <algorithm>
#include <cmath>

#include "core/base/strings.h"
#include "core/text/unicode_breaks.h"

namespace lexiscope {
namespace {

Json answersJson(const std::vector<TypedLabels::Answer>& answers) {
    Json all = Json::array();
    for (const auto& [label, probability, text, start, end] : answers) {
        all.push_back({{"label", label}, {"probability", probability}});
        if (!text.empty()) all.back().update({{"text", text}, {"start", start}, {"end", end}});
    }
    return all;
}

Dataset typedTask(const LabelSet& labels, const Words& typed) {
    using enum Dataset::Kind;
    Words texts(typed.size());
    std::ranges::transform(typed, texts.begin(), [](const std::string& text) { return qString(text).toStdString(); });
    const Dataset::Kind kind = texts.size() == 2 && labels.takes(Pairs) ? Pairs : labels.kind;
    if (kind == Choices ? texts.size() < 3 : texts.size() != (kind == Pairs || kind == Spans ? 2 : 1))
        throw UsageError("This model labels {}, and was given {}.", textsWanted(labels), countOf(texts.size(), "text"));
    Example example{texts.front(), texts.size() == 2 ? texts.back() : ""};
    if (kind == Choices) example.answers.assign(texts.begin() + 1, texts.end());
    if (kind == Tokens) example.words = wordsOf(example.text);
    if (wordSpans(example.text).empty() || (kind == Spans && wordSpans(example.second).empty()))
        throw Error("The text has no words to label.");
    example.labels.assign(std::max<size_t>(1, example.words.size()), "?");
    return {.kind = kind, .examples = {example}};
}

}  // namespace

std::string textsWanted(const LabelSet& labels) {
    using enum Dataset::Kind;
    if (labels.isOpen())
        return labels.kind == Spans ? "a question and then its passage" : "a text and then its choices";
    return labels.kind == Pairs ? "a pair of texts" : labels.takes(Pairs) ? "one text or a pair" : "one text at a time";
}

TypedLabels::TypedLabels(const Labeller& model, const Words& texts)
    : byWord(model.labels().kind == Dataset::Kind::Tokens) {
    const LabelSet& labels = model.labels();
    const Dataset task = typedTask(labels, texts);
    const Example& example = task.examples.front();
    const Labelling labelling = model.label(task, {});
    const std::vector<uint32_t>& chosen = labelling.chosen;
    const Vector& figures = labelling.figures;
    if (labels.independent)
        notice = "This model can give a text several labels, so their probabilities need not sum to 1.";
    if (labelling.cut > 0) notice = "The text is too long for this model, and was cut.";
    if (labels.isNumeric()) answers.push_back({fmt::format("{:.4g}", figures.at(0)), NAN});
    for (const auto [begin, end] : labelling.spans) {
        const std::string own = example.second.substr(begin, end - begin);
        const size_t start = characterCount(example.second.substr(0, begin));
        answers.push_back({own, figures.at(0), own, start, start + characterCount(own)});
    }
    if (!byWord) {
        for (size_t i = 0; i < labels.names.size(); ++i) answers.push_back({std::string(labels.names[i]), figures[i]});
        for (size_t i = 0; i < example.answers.size(); ++i) answers.push_back({example.answers[i], figures[i]});
        std::ranges::stable_sort(answers, std::greater(), &Answer::probability);
        return;
    }
    const MappedVector<ByteSpan> places = wordSpans(example.text);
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
    Json result{{"results", answersJson(answers)}};
    if (byWord) result["entities"] = answersJson(entities);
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
