#include "core/formats/sheet.h"

#include <algorithm>
#include <map>

#include "core/base/json_file.h"
#include "core/base/strings.h"
#include "core/base/text_reader.h"
#include "core/text/task.h"

namespace lexiscope {
namespace {

/// What the first lines of a text have in common.
struct Habits {
    explicit Habits(std::string_view text) {
        bool blank = false;
        for (const std::string_view line : split(text.substr(0, 1 << 16), '\n')) {
            const std::vector<std::string_view> fields = splitFields(line);
            if (fields.empty() || line.starts_with("# ") || line.starts_with("-DOCSTART-")) {
                blank = blank || fields.empty();
                continue;
            }
            if (lines++ == 0) first = line;
            gaps = gaps || (std::exchange(blank, false) && lines > 1);
            ++widths[fields.size()];
            tabbed += line.find('\t') < line.size() ? 1 : 0;
            spaced += trimmed(line).find(' ') < line.size() ? 1 : 0;
            starts.add(fields.front());
            ends.push_back(fields.back());
        }
        if (ends.size() > 1) ends.pop_back();  // it may have been cut
    }

    /// Whether each line is one word with its tags.
    bool inColumns() const {
        const auto [width, count] = *std::ranges::max_element(widths, {}, [](const auto& each) { return each.second; });
        return 2 * tabbed > lines ? 10 * spaced <= lines : width > 1 && 3 * count >= 2 * lines;
    }

    size_t lines = 0;
    size_t tabbed = 0;
    size_t spaced = 0;
    bool gaps = false;
    std::string_view first;
    std::map<size_t, size_t> widths;
    WordList starts;
    std::vector<std::string_view> ends;
};

std::string jsonField(const Json& value) {
    return value.is_null() ? "" : std::string(trimmed(settingText(value)));
}

}  // namespace

void Sheet::numberColumns(size_t count) {
    while (columns.size() < count) columns.push_back(std::to_string(columns.size() + 1));
}

void Sheet::requireWidth(const Row& row) const {
    if (row.fields.size() == columns.size()) return;
    throw Error("{}: this row has {} where {} {}.{}", placeOf(row), countOf(row.fields.size(), "field"),
                named ? "the columns number" : "most have", columns.size(),
                format == "csv" && row.fields.size() > columns.size()
                    ? " A text with a separator in it needs quotes around it."
                    : "");
}

std::vector<std::string_view> filesOf(const Corpus& corpus, Sheet& sheet) {
    const std::string separator = fmt::format("\n{}\n", fileBreak);
    std::vector<std::string_view> texts;
    for (std::string_view rest = corpus.text; !rest.empty();) {
        texts.push_back(rest.substr(0, std::min(rest.find(separator), rest.size() - 1) + 1));
        rest.remove_prefix(std::min(rest.size(), texts.back().size() + separator.size() - 1));
    }
    for (size_t i = 0; i < texts.size(); ++i) {
        sheet.files.push_back(texts.size() == 1                     ? corpus.name
                              : corpus.files.size() == texts.size() ? corpus.files[i]
                                                                    : fmt::format("{}, file {}", corpus.name, i + 1));
    }
    return texts;
}

std::string sheetFormatOf(const Corpus& corpus) {
    const std::string_view text = trimmed(corpus.text);
    if (looksLikeHtml(text)) throw Error("{} is a web page (HTML), not the data.", corpus.name);
    if (text.find("</wf>") < text.size()) return "xml";
    const auto opensWith = [start = text.substr(0, 1 << 16)](const char* part) {
        return start.find(part) < start.size();
    };
    if (text.starts_with('<') && opensWith("<copa-corpus")) return "copa";
    if (text.starts_with('{') && opensWith("\"paragraphs\"") && opensWith("\"qas\"")) return "squad";
    const Habits habits(corpus.text);
    if (habits.lines == 0) throw Error("{} holds no examples.", corpus.name);
    const QString name = qString(corpus.name).toLower();
    if (name.contains(".json") || (text.starts_with('{') && Json::accept(habits.first))) return "jsonl";
    const std::vector<std::string_view> fields = split(habits.first, '\t');
    if (name.contains(".conllu") || (fields.size() == 10 && habits.first.starts_with("1") &&
                                     (habits.inColumns() || std::ranges::count(fields, "_") > 0)))
        return "conllu";
    const bool tabs = 2 * habits.tabbed >= habits.lines || habits.first.find('\t') < habits.first.size();
    if (name.contains(".csv") && !tabs) return "csv";
    if (name.contains(".conll") || (habits.inColumns() && (habits.gaps || areEntityTags(habits.ends)))) return "conll";
    if (tabs) return "tsv";
    const bool labelsFirst = habits.starts.size() <= std::max<size_t>(3, habits.lines / 4) &&
                             splitFields(habits.first).front().find_first_of(",;") == std::string_view::npos;
    if (labelsFirst) return "lines";
    if (habits.first.find_first_of(",;") < habits.first.size()) return "csv";
    throw Error(
        "{} does not look like labelled data: it has no columns. Use CoNLL, CoNLL-U, SemCor's XML, CSV, TSV or JSON "
        "lines, or name its --format.",
        corpus.name);
}

Sheet readLabelledLines(const Corpus& corpus) {
    Sheet sheet{.format = "lines", .columns = {"label", "text"}, .named = true};
    for (size_t file = 0; const std::string_view text : filesOf(corpus, sheet)) {
        for (size_t number = 1; const std::string_view whole : split(text, '\n')) {
            const std::string_view line = trimmed(whole);
            const std::string_view label = line.substr(0, line.find_first_of(" \t"));
            if (!line.empty())
                sheet.rows.push_back(
                    {file, number, {std::string(label), std::string(trimmed(line.substr(label.size())))}});
            ++number;
        }
        ++file;
    }
    const auto coarseOf = [](const Sheet::Row& row) { return row.fields[0].substr(0, row.fields[0].find(':')); };
    const auto isNested = [&](const Sheet::Row& row) {
        return !coarseOf(row).empty() && coarseOf(row).size() + 1 < row.fields[0].size();
    };
    if (!std::ranges::all_of(sheet.rows, isNested)) return sheet;
    sheet.columns.emplace_back("coarse");
    for (Sheet::Row& row : sheet.rows) row.fields.push_back(coarseOf(row));
    return sheet;
}

Sheet readJsonLines(const Corpus& corpus) {
    Sheet sheet{.format = "jsonl", .named = true};
    std::vector<std::pair<Sheet::Row, Json>> objects;
    for (size_t file = 0; const std::string_view text : filesOf(corpus, sheet)) {
        for (size_t number = 0; const std::string_view line : split(text, '\n')) {
            const Sheet::Row row{file, ++number, {}, true};
            if (trimmed(line).empty()) continue;
            Json& object =
                objects.emplace_back(row, Json::parse(boundedJson(line, sheet.placeOf(row)), nullptr, false)).second;
            if (!object.is_object())
                throw Error("{}: this is not one whole JSON object, as each line must be.", sheet.placeOf(row));
            if (const Json answers = object.value("answers", Json()); answers.contains("text")) {
                object.erase("answers");
                object.update(answerColumns(answers));
            }
        }
        ++file;
    }
    if (objects.empty()) return sheet;
    // Two lists or more are words and their tags.
    const Json& first = objects.front().second;
    sheet.byWord = std::ranges::count_if(first, &Json::is_array) > 1;
    for (const auto& [row, object] : objects) {
        for (const auto& item : object.items()) {
            if (item.value().is_array() == sheet.byWord && std::ranges::count(sheet.columns, item.key()) == 0)
                sheet.columns.push_back(item.key());
            if (sheet.columns.size() > limits::columns)
                throw Error("{}: the lines have over {} different keys.", sheet.placeOf(row),
                            withCommas(limits::columns));
        }
    }
    for (const auto& [row, object] : objects) {
        const size_t count = sheet.byWord ? object.value(sheet.columns.front(), Json()).size() : 1;
        sheet.rows.insert(sheet.rows.end(), count, row);
        for (const std::string& column : sheet.columns) {
            const Json value = object.value(column, Json());
            if (sheet.byWord && (!value.is_array() || value.size() != count))
                throw Error("{}: {} has {}, but {} has {}.", sheet.placeOf(row), inQuotes(sheet.columns.front()),
                            countOf(count, "item"), inQuotes(column), value.size());
            for (size_t i = 0; i < count; ++i) {
                Sheet::Row& own = sheet.rows[sheet.rows.size() - count + i];
                own.fields.push_back(jsonField(sheet.byWord ? value[i] : value));
                own.opens = i == 0;
            }
        }
    }
    return sheet;
}

}  // namespace lexiscope
