#include "core/formats/task_file.h"

#include <algorithm>

#include "core/base/limits.h"
#include "core/base/strings.h"
#include "core/formats/task_labels.h"

namespace lexiscope {
namespace {

Settings ownSettings(const Json& given, const Corpus& corpus) {
    const Declaration declaration = taskFileDeclaration();
    Json values = declaredAmong(declaration, corpus.textDefaults);
    for (const Setting& setting : declaration) {
        if (given.value(setting.name, setting.initial) != setting.initial) values[setting.name] = given[setting.name];
    }
    return {declaration, values};
}

Sheet readSheet(const Corpus& corpus, std::string format, bool translations) {
    limits::requireRoomFor(corpus.text.size(), corpus.name);
    const bool guessed = format == "auto";
    if (guessed) format = sheetFormatOf(corpus);
    // Pairs of single words look like words with their tags.
    if (guessed && translations && format == "conll" && corpus.text.find('\t') != std::string::npos) format = "tsv";
    if (format == "csv" || format == "tsv") return readDelimited(corpus, format == "tsv");
    return (format == "conll"     ? readConll
            : format == "conllu"  ? readConllU
            : format == "xml"     ? readSemCor
            : format == "copa"    ? readCopa
            : format == "squad"   ? readSquad
            : format == "jsonl"   ? readJsonLines
            : format == "folders" ? readClassFolders
                                  : readLabelledLines)(corpus);
}

/// Removes the examples that lack a text, a label or a translation, and adds a warning.
void dropIncomplete(Dataset& task) {
    std::vector<std::string> places;
    std::erase_if(task.examples, [&](const Example& example) {
        const bool paired = task.kind == Dataset::Kind::Pairs || task.kind == Dataset::Kind::Translations;
        const bool lacking = example.text.empty() || (paired && example.second.empty()) ||
                             (task.kind != Dataset::Kind::Translations && example.labelled() == 0);
        if (lacking) places.push_back(example.place);
        return lacking;
    });
    const char* part = task.kind == Dataset::Kind::Translations ? "translation" : "label";
    if (task.examples.empty()) throw Error("{} holds no example with both a text and a {}.", task.name, part);
    if (!places.empty())
        task.warnings.push_back(fmt::format("Left out {} without a text or a {}, the first at {}.",
                                            countOf(places.size(), "example"), part, places.front()));
}

}  // namespace

Declaration taskFileDeclaration() {
    const auto column = [](const char* name, const char* label, const char* what) {
        return Setting{name, label, "",
                       fmt::format("The column with {}, by name or by number from 1. By default it is inferred.", what)}
            .asAdvanced();
    };
    return {
        Setting{"format", "Format", "auto",
                "The kind of file. In “lines”, each line is a label, a space and a text. In “folders”, each class "
                "has a folder of files."}
            .oneOf({"auto", "conll", "conllu", "xml", "csv", "tsv", "jsonl", "lines", "folders", "copa", "squad"})
            .asAdvanced(),
        Setting{"header", "Header", "auto", "Whether the first row of CSV or TSV names the columns."}
            .oneOf({"auto", "yes", "no"})
            .asAdvanced(),
        column("text-column", "Text column", "the text or the words"),
        column("second-column", "Second column", "a pair's second text or a translation (0 for none)"),
        column("label-column", "Label column", "the labels"),
        Setting{"choice-columns", "Choice columns", "",
                "The columns with answers to choose among, with commas between them (0 for none)."}
            .asAdvanced(),
        Setting{"label-names", "Label names", "", "What the labels 0, 1, 2 and so on stand for, as in O,B-PER,I-PER."}
            .asAdvanced(),
        Setting{"missing-labels", "Missing labels", "auto",
                "With auto, NA, NaN and null mean no label, and so does -1 beside classes from 0 to 2 or more."}
            .oneOf({"auto", "none"})
            .asAdvanced()};
}

TaskFile::TaskFile(const Corpus& corpus, const Json& given, bool translations, bool labelled)
    : name_(corpus.name),
      settings_(ownSettings(given, corpus)),
      translations_(translations || corpus.textDefaults.value("translations", false)),
      labelled_(labelled),
      sheet_(readSheet(corpus, settings_.text("format"), translations_)) {
    sheet_.warnings.insert(sheet_.warnings.begin(), corpus.warnings.begin(), corpus.warnings.end());
    const bool isTable = !sheet_.rows.empty() && sheet_.columns.empty();
    if (isTable) {
        dropTitle();
        dropSpareColumns();
        takeHeader();
    }
    if (sheet_.rows.empty()) throw Error("{} holds no examples.", name_);
    if (sheet_.columns.size() > limits::columns)
        throw Error("{} has over {}.", name_, countOf(limits::columns, "column"));
    if (isTable && !translations_) unpackLists();
    if (isTable && !translations_ && !sheet_.byWord) groupWordRows();
    if (sheet_.rows.empty()) throw Error("{} holds no examples.", name_);
    if (sheet_.columns.size() < 2 && labelled)
        throw Error("{} has only one column, so its texts have no {}.", name_,
                    translations ? "translations" : "labels");
}

void TaskFile::dropTitle() {
    std::vector<Sheet::Row>& rows = sheet_.rows;
    // Spreadsheets may put a title, or "sep=;", above the names.
    const auto table = std::ranges::find_if(rows, [](const Sheet::Row& row) {
        return std::ranges::count_if(row.fields, [](const std::string& field) { return !field.empty(); }) > 1;
    });
    if (table != rows.begin() && table != rows.end() && (labelled_ || 2 * (table - rows.begin()) < std::ssize(rows)) &&
        settings_.text("header") != "no") {
        const std::vector<Sheet::Row> title(rows.begin(), table);
        rows.erase(rows.begin(), table);
        if (startsWithNames()) {
            sheet_.warnings.push_back(sheet_.placeOf(title.front()) +
                                      ": what stands above the names of the columns is left out.");
        } else {
            rows.insert(rows.begin(), title.begin(), title.end());
        }
    }
}

void TaskFile::dropSpareColumns() {
    // A text with separators but no quotes spills into further columns, and a spreadsheet then pads every row to match.
    std::vector<Sheet::Row>& rows = sheet_.rows;
    const size_t width = rows.front().filledWidth();
    const size_t padded = rows.front().fields.size();
    const auto spills = [&](const Sheet::Row& row) { return row.filledWidth() > width; };
    const size_t spilt = std::ranges::count_if(rows, spills);
    if (width == padded || 4 * spilt > rows.size() || (spilt > 0 && !holdsProse(width - 1)) ||
        std::ranges::any_of(rows, [&](const Sheet::Row& row) { return row.fields.size() != padded; }))
        return;
    if (spilt > 0)
        sheet_.warnings.push_back(
            fmt::format("{}: the text runs on into spare columns, and was joined up again ({} in all).",
                        sheet_.placeOf(*std::ranges::find_if(rows, spills)), countOf(spilt, "row")));
    for (Sheet::Row& row : rows) {
        const auto last = row.fields.begin() + static_cast<ptrdiff_t>(width) - 1;
        if (spills(row)) *last = join({last, row.fields.begin() + static_cast<ptrdiff_t>(row.filledWidth())}, ", ");
        row.fields.resize(width);
    }
}

void TaskFile::takeHeader() {
    std::vector<Sheet::Row>& rows = sheet_.rows;
    sheet_.named = settings_.text("header") == "auto" ? startsWithNames() : settings_.text("header") == "yes";
    if (sheet_.named) {
        const Words header = rows.front().fields;
        std::erase_if(rows,
                      [&](const Sheet::Row& row) { return row.fields == header; });  // each file of a folder has one
        sheet_.columns = header;
        while (sheet_.columns.back().empty()) sheet_.columns.pop_back();
        for (size_t i = 0; i < sheet_.columns.size(); ++i) {
            if (header[i].empty()) sheet_.columns[i] = std::to_string(i + 1);
        }
    } else {
        sheet_.numberColumns([](const Sheet::Row& row) { return row.fields.size(); });
    }
    // Wide files without names, such as the STS Benchmark, add notes to some rows.
    const size_t width = sheet_.columns.size();
    const bool annotated = !sheet_.named && sheet_.format == "tsv" && width > 4;
    bool told = false;
    for (Sheet::Row& row : rows) {
        row.dropPadding(width);
        if (annotated && row.fields.size() > width) {
            if (!std::exchange(told, true))
                sheet_.warnings.push_back(
                    fmt::format("{}: this row has {} fields where most have {}. In such rows, the rest are left out.",
                                sheet_.placeOf(row), row.fields.size(), width));
            row.fields.resize(width);
        }
        sheet_.requireWidth(row);
    }
}

Table TaskFile::preview(size_t rows) const {
    Table table{sheet_.columns};
    for (size_t i = 0; i < std::min(rows, sheet_.rows.size()); ++i) {
        std::vector<Cell>& cells = table.rows.emplace_back();
        for (const std::string& field : sheet_.rows[i].fields)
            cells.emplace_back(qString(field).simplified().toStdString());
    }
    return table;
}

Json TaskFile::columns() const {
    const Choice choice = choose();
    Json names{{"text-column", sheet_.columns[choice.text]}};
    if (choice.second) names["second-column"] = sheet_.columns[*choice.second];
    if (choice.label) names["label-column"] = sheet_.columns[*choice.label];
    return names;
}

Dataset TaskFile::task() const {
    const Choice choice = choose();
    const auto& [text, second, label, options, tagsFirst] = choice;
    using enum Dataset::Kind;
    Dataset result{name_,
                   translations_      ? Translations
                   : sheet_.byWord    ? Tokens
                   : !options.empty() ? Choices
                   : second           ? Pairs
                                      : Sentences,
                   {},
                   sheet_.warnings};
    for (const Sheet::Row& row : sheet_.rows) {
        if (!sheet_.byWord || row.opens) result.examples.push_back({.place = sheet_.placeOf(row)});
        Example& example = result.examples.back();
        example.text += (example.text.empty() ? "" : " ") + row.fields[text];
        if (second) example.second = row.fields[*second];
        if (sheet_.byWord) example.words.push_back(row.fields[text]);
        if (label) example.labels.push_back(sheet_.byWord && row.fields[*label] == "_" ? "" : row.fields[*label]);
        if (!labelled_) example.labels.assign(std::max<size_t>(1, example.words.size()), "?");
    }
    if (tagsFirst) result.warnings.emplace_back("The first column holds tags, so the last was read as the words.");
    if (result.kind == Choices) addOptions(choice, result);
    if (!labelled_) return result;
    if (result.kind == Pairs) findAnswers(choice, result);
    const bool classes = result.kind == Sentences || result.kind == Pairs;
    if (classes) keepSingleLabels(result);
    if (classes && settings_.text("missing-labels") == "auto") clearMissingLabels(result);
    if (classes) unifySpellings(result);
    if (classes || result.kind == Tokens) nameLabels(result, settings_.text("label-names"));
    dropIncomplete(result);
    if (sheet_.byWord && areEntityTags(result.labels())) std::ranges::for_each(result.examples, rewriteAsIob2);
    noteDoubtfulLabels(result);
    return result;
}

Dataset alignedLines(const Corpus& source, const Corpus& target) {
    const auto linesOf = [](const Corpus& corpus) {
        std::vector<std::string_view> lines = split(corpus.text, '\n');
        std::erase(lines, fileBreak);
        while (!lines.empty() && trimmed(lines.back()).empty()) lines.pop_back();
        return lines;
    };
    const std::vector<std::string_view> texts = linesOf(source);
    const std::vector<std::string_view> translations = linesOf(target);
    if (texts.size() != translations.size()) {
        throw Error(
            "{} has {}, but {} has {}, so line {} has no partner. Parallel files need a sentence on each line, in the "
            "same order.",
            source.name, countOf(texts.size(), "line"), target.name, withCommas(translations.size()),
            std::min(texts.size(), translations.size()) + 1);
    }
    Dataset task{source.name, Dataset::Kind::Translations};
    for (size_t i = 0; i < texts.size(); ++i)
        task.examples.push_back({.text = std::string(trimmed(texts[i])),
                                 .second = std::string(trimmed(translations[i])),
                                 .place = fmt::format("{}, line {}", source.name, i + 1)});
    dropIncomplete(task);
    return task;
}

}  // namespace lexiscope
