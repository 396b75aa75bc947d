#include "core/formats/evaluation_sets.h"

#include <algorithm>
#include <cmath>

#include "core/base/strings.h"
#include "core/formats/number_reader.h"
#include "core/formats/rows.h"

namespace lexiscope {
namespace {

using Strings = std::vector<std::string>;

bool isQuestion(const Strings& fields) {
    return fields.size() == 4 && std::ranges::none_of(fields, &std::string::empty);
}

std::vector<size_t> numberColumns(const Strings& fields) {
    std::vector<size_t> columns;
    for (size_t i = 2; i < fields.size(); ++i) {
        if (NumberReader::isNumber(fields[i])) columns.push_back(i);
    }
    return columns;
}

bool isRatedPair(const Strings& fields) {
    return !numberColumns(fields).empty();
}

void warnOfMalformed(const std::vector<size_t>& lines, std::string_view expected, Warnings& warnings) {
    if (lines.empty()) return;
    Strings names;
    for (const size_t line : lines) names.push_back(fmt::format("line {}", line));
    warnings.push_back(fmt::format("Left out as malformed, not being {}: {}.", expected, listSome(names)));
}

size_t ratingColumn(const Path& path, const std::vector<Row>& rows) {
    // From the end, since a header such as "Word 1" can pass for a rated pair.
    const auto example = std::ranges::find_if(rows.rbegin(), rows.rend(), isRatedPair, &Row::fields);
    if (example == rows.rend()) throw Error("{} has no line of two words and a rating.", path.string());
    const std::vector<size_t> columns = numberColumns(example->fields);
    if (columns.size() == 1) return columns.front();

    const Strings& header = rows.front().fields;
    for (const size_t column : columns) {
        const QString title = column < header.size() ? qString(header[column]).toLower() : QString();
        for (const char* hint : {"sim", "score", "mean", "rating"}) {
            if (title.contains(hint)) return column;
        }
    }
    throw Error(
        "{}, line {}: {} has several numbers, and the rating could be any. Add a header that calls one column "
        "“score”, and write fractions with a point.",
        path.string(), example->line, inQuotes(example->text));
}

}  // namespace

AnalogySet readAnalogies(const Path& path, const std::string& encoding) {
    AnalogySet set;
    for (const Row& row : readRows(path, encoding, isQuestion)) {
        if (row.fields[0].starts_with(':')) {
            set.sections.push_back({std::string(trimmed(join(row.fields, " ").substr(1))), {}});
        } else if (isQuestion(row.fields)) {
            if (set.sections.empty()) set.sections.push_back({"questions", {}});
            set.sections.back().questions.push_back({row.fields[0], row.fields[1], row.fields[2], row.fields[3]});
        } else {
            set.malformedLines.push_back(row.line);
        }
    }
    if (std::ranges::all_of(set.sections, [](const auto& section) { return section.questions.empty(); })) {
        throw Error("{} has no analogies: no line holds four words.", path.string());
    }
    warnOfMalformed(set.malformedLines, "four words", set.warnings);
    return set;
}

SimilaritySet readSimilarities(const Path& path, const std::string& encoding) {
    const std::vector<Row> rows = readRows(path, encoding, isRatedPair);
    const size_t column = ratingColumn(path, rows);
    SimilaritySet set;
    NumberReader numbers;
    for (const Row& row : rows) {
        const auto rating = column < row.fields.size() ? numbers.read<double>(row.fields[column]) : std::nullopt;
        if (rating && !std::isfinite(*rating)) {
            throw Error("{}, line {}: the rating {} is not a finite number.", path.string(), row.line,
                        inQuotes(row.fields[column]));
        }
        const bool isHeader = &row == &rows.front() && row.fields.size() > column;
        if (rating) {
            set.pairs.push_back({row.fields[0], row.fields[1], *rating});
        } else if (!isHeader) {
            set.malformedLines.push_back(row.line);
        }
    }
    warnOfMalformed(set.malformedLines, "two words and a rating", set.warnings);
    numbers.addWarning(set.warnings);
    return set;
}

bool holdsRatings(const Path& path, const std::string& encoding) {
    const std::vector<Row> rows = readRows(path, encoding, isRatedPair);
    return 2 * std::ranges::count_if(rows, isRatedPair, &Row::fields) >= std::ssize(rows);
}

}  // namespace lexiscope
