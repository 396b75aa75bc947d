#include "core/formats/evaluation_sets.h"

#include <QRegularExpression>
#include <algorithm>
#include <cmath>
#include <span>

#include "core/base/strings.h"
#include "core/formats/number_reader.h"
#include "core/formats/rows.h"

namespace lexiscope {
namespace {

using Strings = std::vector<std::string>;

bool isQuestion(const Strings& fields) {
    return fields.size() == 4 && std::ranges::none_of(fields, &std::string::empty);
}

/// The columns of an analogy table that hold a question's four words and its section.
struct AnalogyColumns {
    size_t headerRow = 0;
    std::array<size_t, 4> words{};
    std::optional<size_t> section;
};

/// Looks for a header among the first rows. Without a header, a line of five words is a mistake and not a table row.
std::optional<AnalogyColumns> analogyColumns(const std::vector<Row>& rows) {
    constexpr std::array wordNames{"word ?_?1|w1|a", "word ?_?2|w2|b", "word ?_?3|w3|c",
                                   "word ?_?4|w4|d|target|answer|expected"};
    for (size_t row = 0; row < std::min<size_t>(5, rows.size()); ++row) {
        Strings fields = rows[row].fields;
        // R writes no header field for its index column.
        if (row + 1 < rows.size() && rows[row + 1].fields.size() == fields.size() + 1 &&
            NumberReader::isNumber(rows[row + 1].fields.front()))
            fields.emplace(fields.begin());
        const auto columnOf = [&](const char* names) {
            const QRegularExpression name(QRegularExpression::anchoredPattern(names),
                                          QRegularExpression::CaseInsensitiveOption);
            const auto isNamed = [&](const std::string& field) { return qString(field).contains(name); };
            return static_cast<size_t>(std::ranges::find_if(fields, isNamed) - fields.begin());
        };
        AnalogyColumns columns{.headerRow = row};
        std::ranges::transform(wordNames, columns.words.begin(), columnOf);
        // With no other columns, "a b c d" may be a question and not a header.
        if (std::ranges::max(columns.words) == fields.size() || fields == Strings{"a", "b", "c", "d"}) continue;
        if (const size_t section = columnOf("(sub)?category|section|type|relation|group"); section < fields.size())
            columns.section = section;
        return columns;
    }
    return std::nullopt;
}

AnalogySet readAnalogyTable(const std::vector<Row>& rows, const AnalogyColumns& columns) {
    AnalogySet set;
    for (const Row& row : std::span(rows).subspan(columns.headerRow + 1)) {
        const auto field = [&](size_t column) { return column < row.fields.size() ? row.fields[column] : ""; };
        Strings words(columns.words.size());
        std::ranges::transform(columns.words, words.begin(), field);
        if (!isQuestion(words)) {
            set.malformedLines.push_back(row.line);
            continue;
        }
        const std::string name = columns.section ? field(*columns.section) : "questions";
        auto section = std::ranges::find(set.sections, name, [](const auto& each) { return each.name; });
        if (section == set.sections.end()) section = set.sections.insert(section, {name, {}});
        section->questions.push_back({words[0], words[1], words[2], words[3]});
    }
    return set;
}

AnalogySet readAnalogyLines(const std::vector<Row>& rows) {
    AnalogySet set;
    for (const Row& row : rows) {
        if (row.fields[0].starts_with(':')) {
            set.sections.push_back({std::string(trimmed(join(row.fields, " ").substr(1))), {}});
        } else if (isQuestion(row.fields)) {
            if (set.sections.empty()) set.sections.push_back({"questions", {}});
            set.sections.back().questions.push_back({row.fields[0], row.fields[1], row.fields[2], row.fields[3]});
        } else {
            set.malformedLines.push_back(row.line);
        }
    }
    return set;
}

bool isRatedPair(const Strings& fields) {
    return fields.size() >= 3 && std::ranges::any_of(fields, NumberReader::isNumber);
}

void warnOfMalformed(const std::vector<size_t>& lines, std::string_view expected, Warnings& warnings) {
    if (lines.empty()) return;
    Strings names;
    for (const size_t line : lines) names.push_back(fmt::format("line {}", line));
    warnings.push_back(fmt::format("Left out as malformed, not being {}: {}.", expected, listSome(names)));
}

bool namesRating(const std::string& title) {
    return qString(title).toLower().contains(QRegularExpression("sim|score|mean|rating"));
}

/// Finds the columns of the two words and of the rating.
std::array<size_t, 3> pairColumns(const Path& path, const std::vector<Row>& rows) {
    std::vector<const Row*> rated;
    for (const Row& row : rows) {
        if (isRatedPair(row.fields)) rated.push_back(&row);
    }
    if (rated.empty()) throw Error("{} has no line of two words and a rating.", path.string());
    const Row& example = *rated[rated.size() / 2];  // a header such as "Word 1" can pass for the first pair
    std::vector<size_t> words;
    std::vector<size_t> numbers;
    for (size_t column = 0; column < example.fields.size(); ++column) {
        const auto numeric = [&](const Row* row) {
            return column < row->fields.size() && NumberReader::isNumber(row->fields[column]);
        };
        (2 * std::ranges::count_if(rated, numeric) > std::ssize(rated) ? numbers : words).push_back(column);
    }
    if (const Strings& header = rows.front().fields; numbers.size() > 1) {
        std::erase_if(numbers, [&](size_t column) { return column >= header.size() || !namesRating(header[column]); });
    }
    if (words.size() >= 2 && !numbers.empty()) return {words[0], words[1], numbers[0]};
    throw Error(
        "{}, line {}: in {} it is not clear which number is the rating. Add a header that calls one column "
        "“score”, and write fractions with a point.",
        path.string(), example.line, inQuotes(example.text));
}

}  // namespace

AnalogySet readAnalogies(const Path& path, const std::string& encoding) {
    std::vector<Row> rows = readRows(path, encoding, isQuestion);
    // Only a table with further columns needs a second reading, to find its separator.
    if (2 * std::ranges::count_if(rows, isQuestion, &Row::fields) <= std::ssize(rows) && !isStream(path)) {
        std::vector<Row> wide = readRows(path, encoding, [](const Strings& fields) { return fields.size() >= 4; });
        if (analogyColumns(wide)) rows = std::move(wide);
    }
    const std::optional<AnalogyColumns> columns = analogyColumns(rows);
    AnalogySet set = columns ? readAnalogyTable(rows, *columns) : readAnalogyLines(rows);
    if (std::ranges::all_of(set.sections, [](const auto& section) { return section.questions.empty(); })) {
        throw Error("{} has no analogies: no line holds four words.", path.string());
    }
    warnOfMalformed(set.malformedLines, "four words", set.warnings);
    return set;
}

SimilaritySet readSimilarities(const Path& path, const std::string& encoding) {
    const std::vector<Row> rows = readRows(path, encoding, isRatedPair);
    const auto [first, second, column] = pairColumns(path, rows);
    SimilaritySet set;
    NumberReader numbers;
    for (const Row& row : rows) {
        const bool whole = std::max(second, column) < row.fields.size();
        const auto rating = whole ? numbers.read<double>(row.fields[column]) : std::nullopt;
        if (rating && !std::isfinite(*rating)) {
            throw Error("{}, line {}: the rating {} is not a finite number.", path.string(), row.line,
                        inQuotes(row.fields[column]));
        }
        const bool isHeader = &row == &rows.front() && whole;
        if (rating) {
            set.pairs.push_back({row.fields[first], row.fields[second], *rating});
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
    return !analogyColumns(rows) && 2 * std::ranges::count_if(rows, isRatedPair, &Row::fields) >= std::ssize(rows);
}

}  // namespace lexiscope
