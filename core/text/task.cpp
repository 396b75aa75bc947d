#include "core/text/task.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "core/base/random.h"
#include "core/base/strings.h"

namespace lexiscope {
namespace {

/// Maps a tag's prefix in any scheme to B, I, E or S. Returns O for any other tag.
char positionOf(std::string_view tag) {
    if (tag.empty() || (tag.size() > 1 && tag[1] != '-' && tag[1] != '_')) return 'O';
    // A lone M or a lone small letter is the name of a class.
    const bool typed = tag.size() > 2;
    const size_t known = std::string_view("BIESLUMWbieslumw").substr(0, typed ? 16 : 6).find(tag[0]);
    return known == std::string_view::npos ? 'O' : "BIESESIS"[known % 8];
}

/// Whether the labels are regression targets and not classes: over 10 distinct numbers, some of them fractional.
bool areRegressionTargets(const WordList& labels) {
    bool fractions = false;
    for (size_t i = 0; i < labels.size(); ++i) {
        const auto value = labelValue(labels[i]);
        if (!value) return false;
        fractions = fractions || *value != std::floor(*value);
    }
    return fractions && labels.size() > 10;
}

}  // namespace

size_t Example::labelled() const {
    return labels.size() - std::ranges::count(labels, "");
}

std::vector<std::string_view> Dataset::labels() const {
    std::vector<std::string_view> all;
    for (const Example& example : examples) all.insert(all.end(), example.labels.begin(), example.labels.end());
    std::erase(all, "");
    return all;
}

std::pair<Dataset, Dataset> Dataset::split(double fraction) const {
    std::pair<Dataset, Dataset> parts{{name, kind}, {name, kind}};
    for (const Example& example : examples) {
        const uint64_t hash = stableHash(kind == Kind::Spans ? example.second : example.text);
        (Random(hash).uniform() < fraction ? parts.second : parts.first).examples.push_back(example);
    }
    return parts;
}

Dataset Dataset::sample(size_t count) const {
    std::vector<size_t> order(examples.size());
    std::iota(order.begin(), order.end(), 0);
    Random(stableHash("sample")).shuffle(order);
    Dataset part{name, kind};
    for (size_t i = 0, taken = 0; i < order.size() && taken < count; ++i)
        taken += std::max<size_t>(1, part.examples.emplace_back(examples[order[i]]).labelled());
    return part;
}

std::string Dataset::idsAsLabels() const {
    constexpr size_t fewestClasses = 50;
    WordList seen;
    for (const std::string_view label : labels()) seen.add(label);
    if (kind == Kind::Tokens || seen.size() < fewestClasses || 10 * seen.size() < 9 * examples.size() ||
        areRegressionTargets(seen))
        return {};
    return fmt::format("{} has {} for {}, so they look like ids and not classes. Check --label-column.", name,
                       countOf(seen.size(), "different label"), countOf(examples.size(), "example"));
}

Warnings Dataset::repeatsOf(const Dataset& train) const {
    const auto keyOf = [](const Example& example) {
        const std::string all = fmt::format("{} | {} | {}", example.text, example.second,
                                            example.second.empty() ? join(example.answers, " | ") : "");
        return qString(all).simplified().toCaseFolded().toStdString();
    };
    WordList seen;
    for (const Example& example : train.examples) seen.add(keyOf(example));
    std::vector<std::string> spans;
    for (const Example& example : examples) {
        if (seen.find(keyOf(example))) spans.push_back(example.place);
    }
    if (spans.empty()) return {};
    return {fmt::format("Training has {} of the {} in {} too, which flatters the score. The first is at {}.",
                        withCommas(spans.size()), countOf(examples.size(), "example"), name, spans.front())};
}

LabelSet LabelSet::of(const Dataset& train) {
    if (LabelSet open{train.kind}; open.isOpen()) return open;
    const std::vector<std::string_view> all = train.labels();
    TokenizedText counted;
    WordList seen;
    for (const std::string_view label : all) counted.tokens.push_back(seen.add(label));
    counted.numberByCount(seen);
    if (seen.size() < 2) {
        throw Error(
            "{}: every example to train on has the label {}. With only one class there is nothing to tell apart; "
            "check --label-column, or add examples of another.",
            train.name, inQuotes(all.empty() ? "" : all[0]));
    }
    if (train.kind == Dataset::Kind::Tokens || !areRegressionTargets(seen))
        return {train.kind, counted.types.words, train.kind == Dataset::Kind::Tokens && areEntityTags(all)};
    LabelSet set{.kind = train.kind, .deviation = 0};
    const auto count = static_cast<double>(all.size());
    for (const std::string_view label : all) set.mean += labelValue(label).value_or(0) / count;
    for (const std::string_view label : all)
        set.deviation += std::pow(labelValue(label).value_or(0) - set.mean, 2) / count;
    set.deviation = std::sqrt(set.deviation);
    return set;
}

LabelSet LabelSet::from(const Json& stored) {
    const auto kind =
        std::ranges::find(Dataset::kindNames, stored.at("kind").get<std::string>()) - Dataset::kindNames.begin();
    LabelSet set{
        static_cast<Dataset::Kind>(kind), {}, stored.at("entities"), stored.at("mean"), stored.at("deviation")};
    for (const Json& name : stored.at("names")) set.names.add(name.get<std::string>());
    return set;
}

Json LabelSet::json() const {
    Json all = Json::array();
    for (size_t i = 0; i < names.size(); ++i) all.push_back(names[i]);
    return {{"kind", Dataset{.kind = kind}.kindName()},
            {"names", all},
            {"entities", entities},
            {"mean", mean},
            {"deviation", deviation}};
}

bool LabelSet::takes(Dataset::Kind other) const {
    return other == kind || (imported && kind == Dataset::Kind::Sentences && other == Dataset::Kind::Pairs);
}

void LabelSet::rename(Dataset& task) const {
    if (names.size() == 0) return;
    // Whole numbers are matched by value, and other labels without regard to case.
    const auto keyOf = [this](std::string_view label) {
        const auto number = labelValue(label);
        return number && *number == std::floor(*number) ? qString(fmt::format("{}", *number + 0.0))
               : imported                               ? qString(label).toCaseFolded()
                                                        : qString(label);
    };
    std::map<QString, std::string> meanings;
    Words all;
    for (size_t i = 0; i < names.size(); ++i) meanings[keyOf(names[i])] = all.emplace_back(names[i]);
    const auto isNumber = [](std::string_view label) { return labelValue(label).has_value(); };
    const std::vector<std::string_view> used = task.labels();
    if (std::ranges::all_of(used, isNumber) && std::ranges::none_of(all, isNumber) && !used.empty()) {
        const bool binary = names.size() == 2 && std::ranges::all_of(used, [&](std::string_view label) {
                                return keyOf(label) == "0" || keyOf(label) == "1";
                            });
        if (!imported || !(binary || names[0] == "LABEL_0"))
            throw Error(
                "{} numbers its labels, and nothing says which of the model's each number is. The model has {}. Give "
                "the file's labels in the order of their numbers from 0, with --label-names.",
                task.name, join(all, ", "));
        for (size_t i = 0; i < names.size(); ++i) meanings[QString::number(i)] = names[i];
    }
    for (Example& example : task.examples) {
        for (std::string& label : example.labels) {
            if (names.find(label)) continue;
            if (const auto meant = meanings.find(keyOf(label)); meant != meanings.end()) label = meant->second;
        }
    }
}

Warnings LabelSet::admit(const Dataset& other) const {
    if (!takes(other.kind))
        throw Error("{} holds {}, but the model learns from {}.", other.name, other.kindName(),
                    Dataset{.kind = kind}.kindName());
    if (isOpen()) return {};
    WordList unseen;
    std::vector<std::string> spans;
    size_t count = 0;
    for (const Example& example : other.examples) {
        for (const std::string& label : example.labels) {
            if (isNumeric() && !labelValue(label))
                throw Error("{}: the label {} is not a number, as those in training are.", example.place,
                            inQuotes(label));
            if (isNumeric() || label.empty() || names.find(label)) continue;
            ++count;
            if (unseen.add(label) == spans.size())
                spans.push_back(fmt::format("{} ({})", inQuotes(label), example.place));
        }
    }
    if (count == 0) return {};
    return {
        fmt::format("Labels that were not seen in training cannot be predicted, and count as wrong ({} in all): {}.",
                    withCommas(count), listSome(spans))};
}

std::optional<double> labelValue(std::string_view label) {
    const auto value = label.find(',') < label.size() ? parseDecimalComma<double>(label) : parseNumber<double>(label);
    return value && std::isfinite(*value) ? value : std::nullopt;
}

bool areEntityTags(std::span<const std::string_view> tags) {
    return std::ranges::all_of(
               tags, [](std::string_view tag) { return tag == "O" || tag == "o" || positionOf(tag) != 'O'; }) &&
           std::ranges::any_of(tags, [](std::string_view tag) { return tag.size() > 2 || tag == "B"; });
}

std::vector<Entity> entitiesOf(std::span<const std::string_view> tags) {
    std::vector<Entity> entities;
    bool open = false;
    for (size_t i = 0; i < tags.size(); ++i) {
        const char position = positionOf(tags[i]);
        if (position != 'O') {
            const std::string_view type = tags[i].substr(std::min<size_t>(2, tags[i].size()));
            if (!open || position == 'B' || position == 'S' || type != entities.back().type)
                entities.push_back({type, i, i});
            entities.back().end = i + 1;
        }
        open = position == 'B' || position == 'I';
    }
    return entities;
}

MappedVector<ByteSpan> wordSpans(std::string_view text) {
    static const TextSettings asWritten =
        TextSettings::from({{"fold-case", false}, {"punctuation", true}, {"sentences", "line"}});
    return tokenize(text, asWritten, Spans::Keep).spans;
}

Words wordsOf(std::string_view text) {
    Words words;
    for (const auto [begin, end] : wordSpans(text)) words.emplace_back(text.substr(begin, end - begin));
    return words;
}

}  // namespace lexiscope
