#include "core/formats/sheet.h"

#include <QRegularExpression>
#include <map>

#include "core/base/strings.h"
#include "core/base/text_reader.h"
#include "core/text/task.h"

namespace lexiscope {
namespace {

constexpr std::string_view fastTextPrefix = "__label__";

/// Splits a line into its label and its text. Several labels are returned as a JSON list.
std::vector<std::string> labelAndText(std::string_view line, bool prefixed) {
    if (!prefixed) {
        const std::string_view label = line.substr(0, line.find_first_of(" \t"));
        return {std::string(label), std::string(trimmed(line.substr(label.size())))};
    }
    std::array<std::vector<std::string>, 2> parts;
    for (const std::string_view field : splitFields(line))
        parts.at(field.starts_with(fastTextPrefix) ? 0 : 1).emplace_back(field);
    return {parts[0].size() > 1 ? toText(parts[0]) : join(parts[0], ""), join(parts[1], " ")};
}

bool hasFastTextLabel(std::string_view text) {
    return std::ranges::any_of(splitFields(trimmed(text).substr(0, trimmed(text).find('\n'))),
                               [](std::string_view field) { return field.starts_with(fastTextPrefix); });
}

/// Statistics of the first lines of a text, from which its format is inferred.
struct LineStatistics {
    explicit LineStatistics(std::string_view text) {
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
        if (ends.size() > 1) ends.pop_back();  // the last line may be truncated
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

}  // namespace

size_t Sheet::Row::filledWidth() const {
    return fields.rend() - std::find_if_not(fields.rbegin(), fields.rend(), std::mem_fn(&std::string::empty));
}

void Sheet::numberColumns(const std::function<size_t(const Row&)>& widthOf) {
    std::map<size_t, size_t> widths{{0, 0}};
    for (const Row& row : rows) ++widths[widthOf(row)];
    const size_t count = std::ranges::max_element(widths, {}, [](const auto& each) { return each.second; })->first;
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
    std::vector<std::string_view> texts = Corpus::partsOf(corpus.text);
    for (size_t i = 0; i < texts.size(); ++i) {
        sheet.files.push_back(texts.size() == 1                     ? corpus.name
                              : corpus.files.size() == texts.size() ? corpus.files[i].name
                                                                    : fmt::format("{}, file {}", corpus.name, i + 1));
    }
    return texts;
}

std::string sheetFormatOf(const Corpus& corpus) {
    const std::string_view text = trimmed(corpus.text);
    const FileKind::Type type = corpus.files.empty() ? FileKind::of(corpus.name, text).type : corpus.files.front().type;
    const bool inFolders = corpus.textDefaults.contains(classFoldersKey);
    if (type == FileKind::WebPage && !inFolders) throw Error("{} is a web page (HTML), not the data.", corpus.name);
    if (text.find("</wf>") < text.size()) return "xml";
    const auto opensWith = [start = text.substr(0, 1 << 16)](const char* part) {
        return start.find(part) < start.size();
    };
    if (text.starts_with('<') && opensWith("<copa-corpus")) return "copa";
    if (text.starts_with('{') && opensWith("\"paragraphs\"") && opensWith("\"qas\"")) return "squad";
    const LineStatistics statistics(corpus.text);
    if (statistics.lines == 0) throw Error("{} holds no examples.", corpus.name);
    const QString name =
        qString(corpus.files.empty() ? corpus.name : corpus.files.front().name).section('/', -1).toLower();
    if (type == FileKind::Json) return "jsonl";
    const std::vector<std::string_view> fields = split(statistics.first, '\t');
    if (name.contains(".conllu") || (fields.size() == 10 && statistics.first.starts_with("1") &&
                                     (statistics.inColumns() || std::ranges::count(fields, "_") > 0)))
        return "conllu";
    const bool tabs =
        2 * statistics.tabbed >= statistics.lines || statistics.first.find('\t') < statistics.first.size();
    if (type == FileKind::Table && !tabs && (!name.contains(".tsv") || !statistics.inColumns())) return "csv";
    if (type == FileKind::Treebank ||
        (statistics.inColumns() && ((statistics.gaps && !inFolders) || areEntityTags(statistics.ends))))
        return "conll";
    if (type != FileKind::Table && hasFastTextLabel(text)) return "lines";
    if (inFolders && 2 * statistics.tabbed < statistics.lines) return "folders";
    if (tabs) return "tsv";
    const bool labelsFirst = statistics.starts.size() <= std::max<size_t>(3, statistics.lines / 4) &&
                             splitFields(statistics.first).front().find_first_of(",;") == std::string_view::npos;
    if (labelsFirst) return "lines";
    if (statistics.first.find_first_of(",;") < statistics.first.size()) return "csv";
    throw Error(
        "{} does not look like labelled data: it has no columns. Use CoNLL, CoNLL-U, SemCor's XML, CSV, TSV or JSON "
        "lines, or name its --format.",
        corpus.name);
}

Sheet readLabelledLines(const Corpus& corpus) {
    Sheet sheet{.format = "lines", .columns = {"label", "text"}, .named = true};
    for (size_t file = 0; const std::string_view text : filesOf(corpus, sheet)) {
        const bool prefixed = hasFastTextLabel(text);
        for (size_t number = 1; const std::string_view line : split(text, '\n')) {
            if (!trimmed(line).empty()) sheet.rows.push_back({file, number, labelAndText(trimmed(line), prefixed)});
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

Sheet readTable(const Corpus& corpus) {
    const std::string_view text = trimmed(corpus.text);
    if (looksLikeHtml(text)) throw Error("{} is a web page (HTML), not the data.", corpus.name);
    const bool json = text.starts_with('{') || (text.starts_with('[') && trimmed(text.substr(1)).starts_with('{'));
    const LineStatistics statistics(corpus.text);
    Sheet sheet = json ? readJsonLines(corpus) : readDelimited(corpus, 2 * statistics.tabbed >= statistics.lines);
    if (sheet.rows.empty()) throw Error("{} has no rows.", corpus.name);
    if (json) return sheet;
    const auto isFilled = [](const std::string& field) { return !trimmed(field).empty(); };
    const auto first = std::ranges::find_if(
        sheet.rows, [&](const Sheet::Row& row) { return std::ranges::count_if(row.fields, isFilled) > 1; });
    if (first != sheet.rows.begin() && first != sheet.rows.end()) {
        sheet.warnings.push_back(
            fmt::format("The table begins at {}. The lines above it were taken for a title.", sheet.placeOf(*first)));
        sheet.rows.erase(sheet.rows.begin(), first);
    }
    for (size_t column = sheet.rows.front().fields.size(); column-- > 0;) {
        const auto has = [&](const Sheet::Row& row) { return column < row.fields.size(); };
        if (std::ranges::any_of(sheet.rows,
                                [&](const Sheet::Row& row) { return has(row) && isFilled(row.fields[column]); }))
            continue;
        for (Sheet::Row& row : sheet.rows) {
            if (has(row)) row.fields.erase(row.fields.begin() + static_cast<ptrdiff_t>(column));
        }
    }
    return sheet;
}

std::optional<size_t> columnMatching(const std::vector<std::string>& names, const QString& pattern) {
    const QRegularExpression whole(QRegularExpression::anchoredPattern(pattern),
                                   QRegularExpression::CaseInsensitiveOption);
    const auto found = std::ranges::find_if(names, [&](const std::string& name) {
        return qString(name).remove(QRegularExpression(R"([\s_-])")).contains(whole);
    });
    return found != names.end() ? std::optional<size_t>(found - names.begin()) : std::nullopt;
}

}  // namespace lexiscope
