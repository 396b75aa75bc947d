#include "core/formats/task_labels.h"

#include <map>
#include <set>

#include "core/base/strings.h"
#include "core/formats/sheet.h"

namespace lexiscope {
namespace {

void changeLabels(Dataset& task, const std::function<void(std::string& label, const Example&)>& change) {
    for (Example& example : task.examples) {
        for (std::string& label : example.labels) {
            if (!label.empty()) change(label, example);
        }
    }
}

}  // namespace

void keepSingleLabels(Dataset& task) {
    std::vector<std::string> several;
    changeLabels(task, [&](std::string& label, const Example& example) {
        const std::optional<Words> items = listIn(label);
        if (items && items->size() > 1) several.push_back(example.place);
        if (items) label = items->empty() ? "" : items->front();
    });
    if (several.empty()) return;
    throw Error(
        "{} of the {} have several labels, the first at {}. Only tasks with one label for each text can be trained or "
        "scored.",
        withCommas(several.size()), countOf(task.examples.size(), "line"), several.front());
}

void nameLabels(Dataset& task, const std::string& names) {
    if (trimmed(names).empty()) return;
    const std::vector<std::string_view> known = split(names, ',');
    changeLabels(task, [&](std::string& label, const Example& example) {
        const auto number = labelValue(label);
        if (!number) return;
        if (*number < -1 || *number >= static_cast<double>(known.size()) || *number != std::floor(*number))
            throw Error("{}: the label {} has no name. --label-names has {}, for the numbers from 0.", example.place,
                        inQuotes(label), countOf(known.size(), "name"));
        label = *number < 0 ? "" : trimmed(known[static_cast<size_t>(*number)]);
    });
}

void clearMissingLabels(Dataset& task) {
    static const std::set<QString> missing{"na", "n/a", "nan", "null", "#n/a", "<na>"};
    std::set<std::string> cleared;
    std::set<double> numbers;
    bool whole = true;
    changeLabels(task, [&](std::string& label, const Example&) {
        const auto number = labelValue(label);
        if (!number && label.size() < 5 && missing.contains(qString(label).toLower()))
            return void(cleared.insert(inQuotes(std::exchange(label, {}))));
        whole = whole && number && *number == std::floor(*number);
        if (whole) numbers.insert(*number);
    });
    // -1, 0 and 1 are classes, as in sentiment.
    if (whole && !numbers.empty() && *numbers.begin() == -1 && numbers.contains(0) && *numbers.rbegin() >= 2) {
        changeLabels(task, [&](std::string& label, const Example&) {
            if (labelValue(label) == -1) cleared.insert(inQuotes(std::exchange(label, {})));
        });
    }
    if (!cleared.empty())
        task.warnings.push_back(fmt::format("Read {} as no label. If that is a class, use --missing-labels none.",
                                            join({cleared.begin(), cleared.end()}, " and ")));
}

void unifySpellings(Dataset& task) {
    std::map<double, std::string> spellings;
    std::map<QString, std::string> composed;
    // Fractions are left alone: as names of classes, 1.1 and 1.10 differ.
    changeLabels(task, [&](std::string& label, const Example&) {
        const auto number = labelValue(label);
        if (number && *number == std::floor(*number)) label = spellings.emplace(*number, label).first->second;
        if (std::ranges::any_of(label, [](char byte) { return (byte & 0x80) != 0; }))
            label = composed.emplace(qString(label).normalized(QString::NormalizationForm_KC), label).first->second;
    });
}

void rewriteAsIob2(Example& example) {
    const Words written = example.labels;
    const std::vector<std::string_view> tags(written.begin(), written.end());
    std::ranges::replace(example.labels, "o", "O");
    for (const auto& [type, first, end] : entitiesOf(tags)) {
        for (size_t i = first; i < end; ++i) {
            // After a word without a tag, there is no telling whether an I- begins an entity.
            const bool begins = i == first && (i == 0 || !tags[i - 1].empty() || !tags[i].starts_with('I'));
            example.labels[i] = fmt::format("{}{}{}", begins ? 'B' : 'I', type.empty() ? "" : "-", type);
        }
    }
}

void noteDoubtfulLabels(Dataset& task) {
    const auto isNumber = [](std::string_view label) { return labelValue(label).has_value(); };
    if (task.kind == Dataset::Kind::Tokens && std::ranges::all_of(task.labels(), isNumber))
        task.warnings.emplace_back(
            "The tags are numbers, so entities cannot be identified. Name them with --label-names, as in "
            "O,B-PER,I-PER.");
    if (task.kind != Dataset::Kind::Sentences && task.kind != Dataset::Kind::Pairs) return;
    if (const std::string problem = task.idsAsLabels(); !problem.empty()) task.warnings.push_back(problem);
    std::map<QString, std::string_view> spellings;
    WordList seen;
    for (const Example& example : task.examples) {
        for (const std::string& label : example.labels) {
            if (seen.find(label)) continue;
            seen.add(label);
            const std::string_view first = spellings.emplace(qString(label).toCaseFolded(), label).first->second;
            if (first == label) continue;
            return task.warnings.push_back(
                fmt::format("{}: {} differs from {} only in case, and counts as another label.", example.place,
                            inQuotes(label), inQuotes(first)));
        }
    }
}

}  // namespace lexiscope
