// Tables that label words although they are not in CoNLL's layout: a word on each row, or lists in the cells.
#include <QRegularExpression>

#include "core/base/strings.h"
#include "core/formats/task_file.h"

namespace lexiscope {
namespace {

/// Returns the columns in which `holds(row, field)` is true for each of the first 200 rows.
std::vector<size_t> columnsWhere(const Sheet& sheet,
                                 const std::function<bool(const Sheet::Row&, const std::string&)>& holds) {
    const auto first = std::span(sheet.rows).first(std::min<size_t>(200, sheet.rows.size()));
    std::vector<size_t> columns;
    for (size_t column = 0; column < sheet.columns.size(); ++column) {
        if (std::ranges::all_of(first, [&](const Sheet::Row& row) { return holds(row, row.fields[column]); }))
            columns.push_back(column);
    }
    return columns;
}

/// Makes a row of each item of the lists in these columns, and drops the other columns.
void spreadLists(Sheet& sheet, const std::vector<size_t>& columns,
                 const std::function<std::optional<Words>(const std::string&)>& itemsOf) {
    std::vector<Sheet::Row> words;
    for (const Sheet::Row& row : sheet.rows) {
        const size_t first = words.size();
        for (const size_t column : columns) {
            const std::optional<Words> items = itemsOf(row.fields[column]);
            if (!items)
                throw Error("{}: {} is not a list, as those above it are.", sheet.placeOf(row),
                            inQuotes(row.fields[column]));
            if (column == columns.front()) words.resize(first + items->size(), {row.file, row.line});
            if (items->size() != words.size() - first)
                throw Error("{}: {} has {}, but {} has {}.", sheet.placeOf(row),
                            inQuotes(sheet.columns[columns.front()]), countOf(words.size() - first, "item"),
                            inQuotes(sheet.columns[column]), items->size());
            for (size_t i = 0; i < items->size(); ++i) words[first + i].fields.push_back((*items)[i]);
        }
        if (first < words.size()) words[first].opens = true;
    }
    Words names(columns.size());
    std::ranges::transform(columns, names.begin(), [&](size_t column) { return sheet.columns[column]; });
    sheet.columns = std::move(names);
    sheet.rows = std::move(words);
    sheet.byWord = true;
}

std::optional<Words> spacedItems(const std::string& field) {
    const std::vector<std::string_view> items = splitFields(field);
    return Words(items.begin(), items.end());
}

/// Whether the column's first fields, split at spaces, are tags such as B-PER, and there are more of them than rows.
bool holdsTagSequences(const Sheet& sheet, size_t column) {
    const size_t rows = std::min<size_t>(200, sheet.rows.size());
    std::vector<std::string_view> tags;
    for (size_t row = 0; row < rows; ++row)
        std::ranges::copy(splitFields(sheet.rows[row].fields[column]), std::back_inserter(tags));
    return tags.size() > 2 * rows && areEntityTags(tags);
}

}  // namespace

std::optional<Words> listIn(const std::string& field) {
    static const QRegularExpression item(R"(\G[\s,]*('(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|-?[\d.]+))");
    static const QRegularExpression escape(R"(\\(['"\\]))");
    if (!field.starts_with('[') || !field.ends_with(']')) return std::nullopt;
    if (const Json list = Json::parse(field.find('[', 1) < field.size() ? "" : field, nullptr, false);
        list.is_array()) {
        Words items(list.size());
        std::ranges::transform(list, items.begin(), settingText);
        return items;
    }
    const QString inside = qString(std::string_view(field).substr(1, field.size() - 2)).trimmed();
    Words items;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : item.globalMatch(inside)) {
        const QString text = match.captured(1);
        const bool quoted = text.front() == '\'' || text.front() == '"';
        items.push_back((quoted ? text.mid(1, text.size() - 2).replace(escape, "\\1") : text).toStdString());
        done = match.capturedEnd();
    }
    return done == inside.size() ? std::optional(items) : std::nullopt;
}

void TaskFile::unpackLists() {
    const std::vector<size_t> lists =
        columnsWhere(sheet_, [](const Sheet::Row&, const std::string& field) { return listIn(field).has_value(); });
    const auto sameLengths = [&](const Sheet::Row& row) {
        return listIn(row.fields[lists[0]])->size() == listIn(row.fields[lists[1]])->size();
    };
    if (lists.size() > 1 && sameLengths(sheet_.rows.front())) return spreadLists(sheet_, lists, listIn);
    for (size_t tags = 0; tags < sheet_.columns.size(); ++tags) {
        if (!holdsTagSequences(sheet_, tags)) continue;
        const std::vector<size_t> aligned = columnsWhere(sheet_, [&](const Sheet::Row& row, const std::string& field) {
            return splitFields(field).size() == splitFields(row.fields[tags]).size();
        });
        if (aligned.size() > 1) return spreadLists(sheet_, aligned, spacedItems);
    }
}

void TaskFile::groupWordRows() {
    std::vector<Sheet::Row>& rows = sheet_.rows;
    const std::vector<size_t> single =
        columnsWhere(sheet_, [](const Sheet::Row&, const std::string& field) { return splitFields(field).size() < 2; });
    const auto holdsTags = [&](size_t column) {
        std::vector<std::string_view> tags;
        tags.reserve(rows.size());
        for (const Sheet::Row& row : rows) tags.push_back(row.fields[column]);
        return areEntityTags(tags) && std::ranges::count(tags, "O") + std::ranges::count(tags, "o") > 0;
    };
    const bool tagged = std::ranges::any_of(single, holdsTags);
    const auto words = knownAs(wordNames);
    if (!tagged && (!words || std::ranges::count(single, *words) == 0)) return;

    // A sentence's id may be given on its first row or on every row.
    const auto ids = knownAs(sentenceIdNames);
    if (ids && ids == asked("text-column")) return;
    // Where ids delimit the sentences, an empty row does not end one.
    const bool marked = ids && !rows.empty() && !rows.front().fields[*ids].empty();
    std::vector<bool> opens(rows.size());
    std::string_view current;
    for (size_t i = 0; i < rows.size(); ++i) {
        const std::string_view id = ids ? rows[i].fields[*ids] : current;
        opens[i] =
            i == 0 || (rows[i].opens && !marked) || rows[i].file != rows[i - 1].file || (!id.empty() && id != current);
        current = id.empty() ? current : id;
    }
    const size_t sentences = std::ranges::count(opens, true);
    if (tagged && (sentences == rows.size() || (sentences == 1 && !ids && rows.size() > 200)))
        throw Error(
            "{} has a tagged word on each row, but nothing says where its sentences end. Add a column “sentence_id”, "
            "or an empty row after each sentence.",
            name_);
    if (!tagged && (sentences == 1 || 2 * sentences > rows.size())) return;
    for (size_t i = 0; i < rows.size(); ++i) rows[i].opens = opens[i];
    sheet_.byWord = true;
}

}  // namespace lexiscope
