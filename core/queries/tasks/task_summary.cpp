#include "core/queries/tasks/task_summary.h"

#include <algorithm>
#include <map>

#include "core/base/strings.h"

namespace lexiscope {
namespace {

TaskSummary::Counts byCount(const std::vector<std::string_view>& items) {
    std::map<std::string_view, size_t> counts;
    for (const std::string_view item : items) ++counts[item];
    TaskSummary::Counts sorted(counts.begin(), counts.end());
    std::ranges::stable_sort(sorted, std::greater(), [](const auto& each) { return each.second; });
    return sorted;
}

}  // namespace

TaskSummary::TaskSummary(const TaskFile& file)
    : format(file.sheet().format), columns(file.sheet().columns), chosen(file.columns()) {
    const Dataset task = file.task();
    kind = task.kind;
    examples = task.examples.size();
    warnings = task.warnings;
    if (kind != Dataset::Kind::Spans) labels = byCount(task.labels());
    const bool tagged = kind == Dataset::Kind::Tokens && areEntityTags(task.labels());
    std::vector<std::string_view> types;
    for (const Example& example : task.examples) {
        words += example.words.size();
        if (!tagged) continue;
        const std::vector<std::string_view> tags(example.labels.begin(), example.labels.end());
        std::ranges::transform(entitiesOf(tags), std::back_inserter(types), &Entity::type);
    }
    entities = byCount(types);
}

std::string TaskSummary::describe() const {
    const auto column = [this](const char* setting) { return inQuotes(chosen.value(setting, "")); };
    if (kind == Dataset::Kind::Spans)
        return fmt::format("{} in column {}, each answered by a span of column {}.", countOf(examples, "question"),
                           column("text-column"), column("second-column"));
    if (kind == Dataset::Kind::Choices)
        return fmt::format("{} in column {}, with answers to choose among, and the right one in column {}.",
                           countOf(examples, "text"), column("text-column"), column("label-column"));
    const std::string texts =
        chosen.contains("second-column")
            ? fmt::format("{} in columns {} and {}", countOf(examples, "pair"), column("text-column"),
                          column("second-column"))
            : fmt::format("{}{} in column {}", countOf(examples, "sentence"),
                          words > 0 ? " of " + countOf(words, "word") : "", column("text-column"));
    return labels.empty() ? texts + '.'
                          : fmt::format("{}, with {} in column {}.", texts, countOf(labels.size(), "label"),
                                        column("label-column"));
}

Table TaskSummary::labelTable() const {
    Table table{{entities.empty() ? "Label" : "Entity", "Count"}};
    for (const auto& [label, count] : entities.empty() ? labels : entities)
        table.rows.push_back({label, Cell::integer(count)});
    return table;
}

Json TaskSummary::json() const {
    const auto object = [](const Counts& counts) { return std::map(counts.begin(), counts.end()); };
    return {{"format", format},         {"kind", Dataset{.kind = kind}.kindName()},
            {"columns", columns},       {"chosen", chosen},
            {"examples", examples},     {"words", words},
            {"labels", object(labels)}, {"entities", object(entities)},
            {"warnings", warnings}};
}

}  // namespace lexiscope
