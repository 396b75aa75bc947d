// Infers the role of each column of a sheet, where the user has not named the columns.

#include <QRegularExpression>

#include <algorithm>

#include "core/base/strings.h"
#include "core/formats/task_file.h"

namespace lexiscope {
namespace {

// Common column names in the form that plainName() gives, the likeliest first.
constexpr std::string_view textNames =
    "text sentence sentence1 sentencea text1 texta premise 1string question1 source src form word words token tokens "
    "review "
    "tweet question content message body article reviewtext comment commenttext abstract document";
constexpr std::string_view secondNames = "sentence2 sentenceb text2 textb hypothesis 2string question2 translation tgt";
constexpr std::string_view labelNames =
    "coarse label labels goldlabel upos supersense nertags class category sentiment tag tags entailmentjudgment "
    "quality score "
    "target answer answers answertext";
constexpr std::string_view languageNames =
    "de en fr es it nl pt ru zh ja german english french spanish deutsch englisch";

std::string plainName(const std::string& name) {
    return qString(name).toLower().removeIf([](QChar each) { return !each.isLetterOrNumber(); }).toStdString();
}

bool isAmong(std::string_view names, const std::string& name) {
    return std::ranges::count(splitFields(names), plainName(name)) > 0;
}

/// Statistics of the first rows of a column.
struct ColumnStatistics {
    ColumnStatistics(const Sheet& sheet, size_t column, size_t firstRow = 0) {
        for (size_t row = firstRow; row < std::min<size_t>(sheet.rows.size(), 2000); ++row, ++rows) {
            const std::string field = column < sheet.rows[row].fields.size() ? sheet.rows[row].fields[column] : "";
            values.add(field);
            bytes += field.size();
            phrases += field.find(' ') < field.size() ? 1 : 0;
            numbers += labelValue(field) ? 1 : 0;
            fractions += labelValue(field) && !parseNumber<int64_t>(field) ? 1 : 0;
        }
    }

    bool repeats() const { return 2 * values.size() <= rows; }
    bool isMeasure() const { return numbers == rows && fractions > 0; }
    bool holdsEntityTags() const {
        std::vector<std::string_view> tags;
        for (size_t i = 0; i < values.size(); ++i) tags.push_back(values[i]);
        return areEntityTags(tags);
    }
    bool isProse() const { return 2 * phrases > rows && 8 * values.size() > rows; }

    size_t rows = 0;
    size_t bytes = 0;
    size_t phrases = 0;
    size_t numbers = 0;
    size_t fractions = 0;
    WordList values;
};

}  // namespace

bool startsWithTextColumn(std::string_view text) {
    // Names have no space beside their separators, which sets a header apart from a sentence with commas.
    static const QRegularExpression header(
        R"x(\A"?[\w#][\w #]{0,23}(?<! )"?([,;\t])"?[\w#][\w #]{0,23}"?(\1"?[\w#][\w #]{0,23}"?)*\n)x");
    const QRegularExpressionMatch match = header.match(qString(text.substr(0, 1000)));
    return match.hasMatch() && std::ranges::any_of(match.captured().split(match.captured(1)), [](const QString& name) {
               return isAmong("text sentence review tweet content body", name.toStdString());
           });
}

bool TaskFile::holdsProse(size_t column) const {
    return ColumnStatistics(sheet_, column, 1).isProse();
}

bool TaskFile::startsWithNames() const {
    const Words& first = sheet_.rows.front().fields;
    if (translations_ &&
        std::ranges::all_of(first, [](const std::string& name) { return isAmong(languageNames, name); }))
        return true;
    for (size_t column = 0; column < first.size(); ++column) {
        const std::string& name = first[column];
        const ColumnStatistics below(sheet_, column, 1);
        if (name.empty() || labelValue(name) || below.values.find(name)) continue;
        const auto is = [&](const char* setting) { return settings_.text(setting) == name; };
        if (is("text-column") || is("second-column") || is("label-column")) return true;
        if (isAmong(textNames, name) || isAmong(secondNames, name) || isAmong(labelNames, name)) return true;
        if (below.rows > 1 && below.numbers == below.rows) return true;
    }
    // Otherwise each name must differ from its column: a word or two above prose, or a new value above repeated labels.
    for (size_t column = 0; column < first.size(); ++column) {
        const ColumnStatistics below(sheet_, column, 1);
        if (below.values.find(first[column]) || (!below.repeats() && splitFields(first[column]).size() > 2))
            return false;
        if (!below.repeats() && !below.isProse()) return false;
    }
    return !translations_ && sheet_.rows.size() > 4;
}

std::optional<size_t> TaskFile::named(const std::string& setting, const std::string& wanted) const {
    const Words& names = sheet_.columns;
    if (wanted.empty() || (wanted == "0" && setting == "second-column")) return std::nullopt;
    if (const auto exact = std::ranges::find(names, wanted); exact != names.end()) return exact - names.begin();
    if (const auto number = parseNumber<int64_t>(wanted); number && *number > 0 && *number <= std::ssize(names))
        return *number - 1;
    if (const auto like = std::ranges::find(names, plainName(wanted), plainName); like != names.end())
        return like - names.begin();
    if (forgiving_) return std::nullopt;
    throw Error("{} has no column {} for --{}. Its columns are {}.", name_, inQuotes(wanted), setting,
                join(names, ", "));
}

std::optional<size_t> TaskFile::knownAs(std::string_view names, const std::vector<std::optional<size_t>>& taken) const {
    for (const std::string_view name : splitFields(names)) {
        for (size_t column = 0; column < sheet_.columns.size(); ++column) {
            if (plainName(sheet_.columns[column]) == name && std::ranges::count(taken, column) == 0) return column;
        }
    }
    return std::nullopt;
}

std::vector<size_t> TaskFile::optionColumns() const {
    static const QRegularExpression usual("^(choice|option|ending|alternative|answer)[0-9a-e]$");
    const std::string given = settings_.text("choice-columns");
    std::vector<size_t> columns;
    if (given == "0" || translations_) return columns;
    for (const std::string_view name : split(given, ',')) {
        if (const auto column = named("choice-columns", std::string(trimmed(name)))) columns.push_back(*column);
    }
    if (columns.size() == 1) throw UsageError("--choice-columns needs two columns or more, with commas between them.");
    if (!columns.empty()) return columns;
    for (size_t column = 0; column < sheet_.columns.size(); ++column) {
        if (qString(plainName(sheet_.columns[column])).contains(usual)) columns.push_back(column);
    }
    return columns.size() > 1 ? columns : std::vector<size_t>();
}

TaskFile::Choice TaskFile::chooseForWords() const {
    if (translations_) throw Error("{} holds labelled words, not translations.", name_);
    const ColumnStatistics first(sheet_, 0);
    const size_t afterNumbers = first.numbers == first.rows && sheet_.columns.size() > 2 ? 1 : 0;
    const size_t text =
        asked("text-column").value_or(knownAs(wordNames).value_or(knownAs(textNames).value_or(afterNumbers)));
    if (!sheet_.named && sheet_.columns.size() == 2) {
        // Either column may be the words. A text has more different words than tags.
        const auto label = asked("label-column");
        if (label || asked("text-column"))
            return {label && !asked("text-column") ? 1 - *label : text, {}, label.value_or(1 - text)};
        const ColumnStatistics second(sheet_, 1);
        const bool fewerFirst = 3 * first.values.size() < 2 * second.values.size();
        if ((fewerFirst || first.holdsEntityTags()) && !second.holdsEntityTags()) return {1, {}, 0, {}, true};
    }
    // A last column that changes exactly where sentences begin holds sentence ids.
    const std::vector<Sheet::Row>& rows = sheet_.rows;
    const bool endsInIds = sheet_.columns.size() > text + 2 && !std::ranges::all_of(rows, &Sheet::Row::opens) &&
                           std::ranges::adjacent_find(rows, [](const Sheet::Row& before, const Sheet::Row& row) {
                               return (before.fields.back() != row.fields.back()) != row.opens;
                           }) == rows.end();
    const size_t last = sheet_.columns.size() - (endsInIds && rows.size() > 50 ? 2 : 1);
    return {text, {}, asked("label-column").value_or(knownAs(labelNames, {text}).value_or(last))};
}

TaskFile::Choice TaskFile::choose() const {
    if (sheet_.byWord) return chooseForWords();
    std::optional<size_t> text = asked("text-column");
    std::optional<size_t> second = asked("second-column");
    std::optional<size_t> label = translations_ ? std::nullopt : asked("label-column");
    const std::vector<size_t> options = optionColumns();
    const auto left = [&](const std::function<bool(const ColumnStatistics&)>& wanted) {
        std::vector<size_t> columns;
        for (size_t column = 0; column < sheet_.columns.size(); ++column) {
            if (column != text && column != second && column != label && std::ranges::count(options, column) == 0 &&
                wanted({sheet_, column}))
                columns.push_back(column);
        }
        return columns;
    };
    const auto theOne = [&](const std::vector<size_t>& columns, const char* what, const char* setting) {
        if (columns.size() == 1) return columns.front();
        throw Error("It is not clear which column of {} has {}. Choose one of {} with --{}.", name_, what,
                    join(sheet_.columns, ", "), setting);
    };
    const auto any = [](const ColumnStatistics&) { return true; };
    const bool single = settings_.text("second-column") == "0" || !options.empty();
    if (const auto passage = knownAs("context passage paragraph"); passage && !text && !second && !single) {
        text = knownAs("question");
        if (text) second = passage;
    }
    if (!label && !translations_) label = knownAs(labelNames, {text, second});
    if (!text) text = knownAs(textNames, {second, label});
    if (!second && !single) second = knownAs(secondNames, {text, label});
    if (translations_) {
        if (!second) second = knownAs("target", {text});
        if (!text)
            text = sheet_.columns.size() == 2 ? left(any).front() : theOne(left(any), "the texts", "text-column");
        return {*text, second ? second : theOne(left(any), "the translations", "second-column")};
    }
    if (!text && left(any).size() == 1) {
        text = left(any).front();
    } else if (!text && sheet_.columns.size() == 2 && left(any).size() == 2 && (labelled_ || single)) {
        // The text column is the one with more distinct values, or else with more bytes.
        text = std::ranges::max(left(any), {}, [this](size_t column) {
            const ColumnStatistics statistics(sheet_, column);
            return std::pair(statistics.values.size(), statistics.bytes);
        });
    } else if (!text) {
        std::vector<size_t> prose = left(&ColumnStatistics::isProse);
        if (prose.size() == 2 && !second && !single) second = std::exchange(prose, {prose.front()}).back();
        text = theOne(prose, "the texts", "text-column");
    }
    if (!label && labelled_) {
        std::vector<size_t> likely = left(any).size() == 1 ? left(any) : left(&ColumnStatistics::repeats);
        if (likely.size() != 1 && second) likely = left(&ColumnStatistics::isMeasure);
        label = theOne(likely, "the labels", "label-column");
    }
    return {*text, second, label, options};
}

}  // namespace lexiscope
