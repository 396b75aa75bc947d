#include "core/queries/tasks/bulk_labels.h"

#include <QRegularExpression>

#include <algorithm>

#include "core/base/strings.h"
#include "core/eval/mistakes.h"
#include "core/formats/task_file.h"
#include "core/queries/tasks/evaluate_task.h"
#include "core/queries/tasks/typed_labels.h"

namespace lexiscope {
namespace {

/// Returns whether the file has columns. Ordinary sentences can look like a label and a text, or like comma-separated
/// fields, so those two formats need more evidence.
bool hasColumns(const Corpus& corpus, const LabelSet& labels) {
    const FileKind::Type type = corpus.files.empty() ? FileKind::Text : corpus.files.front().type;
    if (corpus.textDefaults.contains("format") || type != FileKind::Text || startsWithTextColumn(corpus.text))
        return true;
    std::string format;
    try {
        format = sheetFormatOf(corpus);
    } catch (const Error&) {
        return false;
    }
    if (format != "lines" && format != "csv") return true;
    const Sheet sheet = format == "lines" ? readLabelledLines(corpus) : Sheet();
    return 10 * std::ranges::count_if(
                    sheet.rows,
                    [&](const Sheet::Row& row) {
                        // A code such as 1, NUM:dist or __label__spam, or else a label of the model's own.
                        static const QRegularExpression code(R"(^(-?\d{1,2}(\.0)?|[A-Z]+:[a-z]+|__label__.+|\[".+)$)");
                        return qString(row.fields[0]).contains(code) || labels.names.find(row.fields[0]);
                    }) >
           9 * std::ssize(sheet.rows);
}

/// Returns the file's rows unchanged, and an example for each row.
std::pair<Table, Dataset> readUnlabelled(const Run& run, const LabelSet& labels, const Corpus& corpus,
                                         const Json& given) {
    std::pair<Table, Dataset> read{{{"text"}}, {corpus.name}};
    auto& [table, task] = read;
    if (given.empty() && !hasColumns(corpus, labels)) {
        for (const std::string_view line : split(trimmed(corpus.text), '\n'))
            task.examples.push_back({.text = std::string(trimmed(line)), .labels = {"?"}});
    } else {
        Json columns = columnsFor(run, given);
        if (!labels.takes(Dataset::Kind::Pairs) && labels.kind != Dataset::Kind::Spans) columns["second-column"] = "0";
        TaskFile file = TaskFile::unlabelled(corpus, columns);
        if (!given.contains("text-column")) file.forgiveMissingColumns();
        task = file.task();

        if (!file.sheet().byWord) table.columns = file.sheet().columns;
        for (size_t i = 0; !file.sheet().byWord && i < task.examples.size(); ++i)
            table.rows.emplace_back(file.sheet().rows[i].fields.begin(), file.sheet().rows[i].fields.end());
    }
    while (table.rows.size() < task.examples.size()) table.rows.push_back({task.examples[table.rows.size()].text});
    return read;
}

void recastFor(const LabelSet& labels, Dataset& task) {
    using enum Dataset::Kind;
    if ((labels.kind == Tokens && task.kind == Sentences) || (labels.kind == Sentences && task.kind == Tokens) ||
        (labels.kind == Spans && task.kind == Pairs))
        task.kind = labels.kind;
    if (!labels.takes(task.kind))
        throw Error("This model labels {}, and {} holds {}. Name its columns with --text-column and --second-column.",
                    textsWanted(labels), task.name, task.kindName());
    for (Example& example : task.examples) {
        if (task.kind == Tokens && example.words.empty()) example.words = wordsOf(example.text);
        example.labels.assign(task.kind == Tokens ? example.words.size() : 1, "?");
    }
}

}  // namespace

BulkLabels::BulkLabels(const Run& run, const Labeller& model, const Corpus& corpus, const Json& given,
                       const Progress& progress) {
    auto [rows, all] = readUnlabelled(run, model.labels(), corpus, given);
    recastFor(model.labels(), all);
    table = std::move(rows);
    Dataset task{all.name, all.kind};
    std::vector<size_t> rowOf;
    for (size_t i = 0; i < all.examples.size(); ++i) {
        if (wordSpans(all.examples[i].text).empty()) continue;
        task.examples.push_back(std::move(all.examples[i]));
        rowOf.push_back(i);
    }
    if (task.examples.empty()) throw Error("{} holds no text to label.", corpus.name);
    const Labelling labelling = model.label(task, progress);
    if (labelling.cut > 0) warnings.push_back(cutNotice(labelling.cut));
    if (const size_t blank = all.examples.size() - rowOf.size(); blank > 0)
        warnings.push_back(fmt::format("Left {} without a text unlabelled.", countOf(blank, "row")));

    std::vector<Words> predictions(table.rows.size());
    std::vector<double> probabilities(table.rows.size(), NAN);
    for (const Judgement& each : judgementsOn(task, model.labels(), labelling)) {
        const size_t row = rowOf[each.example];
        const Words& words = task.examples[each.example].words;
        predictions[row].push_back(task.kind == Dataset::Kind::Tokens ? words[each.word] + '/' + each.prediction
                                                                      : each.prediction);
        probabilities[row] = std::fmin(probabilities[row], each.probability);
    }
    for (std::string name : {"predicted", "probability"}) {
        while (std::ranges::count(table.columns, name) > 0) name += " again";
        table.columns.push_back(name);
    }
    for (size_t row = 0; row < table.rows.size(); ++row) {
        const std::string prediction = join(predictions[row], " ");
        table.rows[row].push_back(labelValue(prediction) && model.labels().isNumeric() ? Cell::figure(prediction)
                                                                                       : Cell(prediction));
        table.rows[row].push_back(std::isnan(probabilities[row]) ? Cell::figure("")
                                                                 : Cell::real(probabilities[row], 4));
    }
    if (const size_t count = table.formulaCount(); count > 0)
        warnings.push_back(
            fmt::format("In CSV, an apostrophe is put before {} that a spreadsheet would run as a formula.",
                        countOf(count, "cell")));
}

}  // namespace lexiscope
