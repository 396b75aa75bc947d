#include "core/formats/minimal_pairs.h"

#include <QRegularExpression>
#include <map>

#include "core/base/strings.h"
#include "core/formats/sheet.h"

namespace lexiscope {
namespace {

struct PairColumns {
    size_t good = 0;
    size_t bad = 1;
    std::optional<size_t> phenomenon;
    std::optional<size_t> paradigm;
};

constexpr const char* goodNames = "(sentence)?(good|grammatical|acceptable|correct|right)(sentences?)?";
constexpr const char* badNames = "(sentence)?(bad|ungrammatical|unacceptable|incorrect|wrong)(sentences?)?";

/// Returns nothing unless the names include a good and a bad sentence.
std::optional<PairColumns> pairColumnsOf(const std::vector<std::string>& names) {
    const auto good = columnMatching(names, goodNames);
    const auto bad = columnMatching(names, badNames);
    if (!good || !bad) return std::nullopt;
    return PairColumns{*good, *bad, columnMatching(names, "linguisticsterm|phenomenon|group|category|type|topic"),
                       columnMatching(names, "uid|paradigm")};
}

/// Whether the first row is two single words above rows of sentences, as a header in another language is.
bool hasUnknownHeader(const Sheet& sheet) {
    const auto isWords = [](const Sheet::Row& row) {
        return std::ranges::all_of(row.fields, [](const std::string& field) { return splitFields(field).size() <= 1; });
    };
    return sheet.rows.size() > 1 && isWords(sheet.rows[0]) && !isWords(sheet.rows[1]);
}

}  // namespace

std::vector<MinimalPair> readMinimalPairs(const Corpus& corpus, Warnings& warnings) {
    Sheet sheet = readTable(corpus);
    std::optional<PairColumns> named = pairColumnsOf(sheet.named ? sheet.columns : sheet.rows.front().fields);
    if (sheet.named && !named)
        throw Error("{} needs the keys sentence_good and sentence_bad in each line.", corpus.name);
    if (const auto& top = sheet.rows.front().fields;
        !named && (columnMatching(top, goodNames) || columnMatching(top, badNames)))
        throw Error("{}: the header names only one of the columns good and bad.", sheet.placeOf(sheet.rows.front()));
    warnings = sheet.warnings;
    const size_t width = !named ? 2 : sheet.named ? sheet.columns.size() : sheet.rows.front().filledWidth();
    if (!named && hasUnknownHeader(sheet)) {
        warnings.push_back(fmt::format("{} was taken for a header, and the first column for the grammatical sentences.",
                                       sheet.placeOf(sheet.rows.front())));
        sheet.rows.erase(sheet.rows.begin());
    }
    const PairColumns columns = named.value_or(PairColumns());
    std::vector<MinimalPair> pairs;
    // A phenomenon keeps its first spelling, whatever the case of later ones.
    std::map<QString, std::string> spellings;
    const auto respelt = [&](const std::string& name) {
        return spellings.try_emplace(qString(name).normalized(QString::NormalizationForm_KC).toCaseFolded(), name)
            .first->second;
    };
    for (const Sheet::Row& row : sheet.rows) {
        if (named && !sheet.named && row.fields == sheet.rows.front().fields)
            continue;  // Each file of a folder has the header.
        const auto field = [&](std::optional<size_t> column) {
            return column && *column < row.fields.size() ? qString(row.fields[*column]).simplified().toStdString() : "";
        };
        if (row.filledWidth() > width)
            throw Error(
                "{} has {} where {} belong. Put quotes around a sentence that has a comma, or name the columns good, "
                "bad and phenomenon in a header.",
                sheet.placeOf(row), countOf(row.filledWidth(), "column"), width);
        MinimalPair pair{field(columns.good), field(columns.bad), respelt(field(columns.phenomenon)),
                         field(columns.paradigm ? columns.paradigm : columns.phenomenon)};
        if (pair.good.starts_with('*') && named)
            throw Error("{}: the grammatical sentence has an asterisk, which marks an ungrammatical one.",
                        sheet.placeOf(row));
        if (pair.good.starts_with('*')) std::swap(pair.good, pair.bad);
        if (pair.good.starts_with('*'))
            throw Error("{}: both sentences have an asterisk, which marks the ungrammatical one.", sheet.placeOf(row));
        if (pair.bad.starts_with('*')) pair.bad = std::string(trimmed(pair.bad.substr(1)));
        if (pair.good.empty() || pair.bad.empty())
            throw Error("{} needs two sentences, with a tab, a comma or a semicolon between them.", sheet.placeOf(row));
        pairs.push_back(std::move(pair));
    }
    if (pairs.empty()) throw Error("{} has no pairs of sentences.", corpus.name);
    return pairs;
}

}  // namespace lexiscope
