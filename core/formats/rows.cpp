#include "core/formats/rows.h"

#include <algorithm>

#include "core/base/strings.h"
#include "core/base/text_reader.h"
#include "core/text/corpus.h"

namespace lexiscope {
namespace {

std::vector<std::string> splitQuoted(std::string_view line, char separator) {
    std::vector<std::string> fields(1);
    bool quoted = false;
    for (size_t i = 0; i < line.size(); ++i) {
        if (quoted && line.substr(i).starts_with("\"\"")) {
            fields.back() += line[i++];
        } else if (line[i] == '"' && (quoted || trimmed(fields.back()).empty())) {
            quoted = !quoted;
        } else if (line[i] == separator && !quoted) {
            fields.emplace_back();
        } else {
            fields.back() += line[i];
        }
    }
    return fields;
}

/// Whether the fields come from a line such as "cow, calf, 9.5", where spaces only follow the real separators.
bool isPunctuatedList(const std::vector<std::string>& fields) {
    return fields.size() > 2 && std::all_of(fields.begin(), fields.end() - 1, [](const std::string& field) {
               return field.size() > 1 && (field.ends_with(',') || field.ends_with(';'));
           });
}

std::vector<std::string> splitRow(std::string_view line, char separator) {
    std::vector<std::string> fields;
    if (isAsciiSpace(separator)) {
        const bool tabbed = separator == '\t' && line.find('\t') != std::string_view::npos;
        const std::string spaced = qString(line).simplified().toStdString();  // a pasted no-break space separates too
        for (const std::string_view field : tabbed ? split(line, '\t') : splitFields(spaced)) {
            // A lone quote is a word here, but a spreadsheet may have quoted whole fields.
            const bool quoted = field.size() > 2 && field.starts_with('"') && field.ends_with('"');
            fields.push_back(quoted ? splitQuoted(field, '\t').front() : std::string(field));
        }
        if (!tabbed && isPunctuatedList(fields)) return {spaced};
    } else {
        fields = splitQuoted(line, separator);
    }
    for (std::string& field : fields) field = qString(field).trimmed().toStdString();
    // Spreadsheets pad short rows to the width of the widest.
    while (!fields.empty() && fields.back().empty()) fields.pop_back();
    return fields;
}

}  // namespace

std::vector<std::string> readLines(const Path& path, const std::string& encoding) {
    InputFile file(path);
    TextReader reader(file, encoding);
    reader.limitAsList();
    std::vector<std::string> lines;
    while (const auto line = reader.nextLine()) lines.emplace_back(*line);
    return lines;
}

std::vector<Row> readRows(const Path& path, const std::string& encoding,
                          const std::function<bool(const std::vector<std::string>&)>& wellFormed) {
    std::vector<Row> rows;
    const auto add = [&](size_t number, std::string_view line) {
        if (!trimmed(line).starts_with('#')) rows.push_back({number, std::string(trimmed(line)), {}});
    };
    InputFile file(path);
    std::string start;
    file.readSome(start);
    const bool packed = file.name() != path;
    const FileKind kind = FileKind::of(path.string(), packed ? "" : start);
    if (kind.type == FileKind::WebPage)
        throw Error("{}, line 1: this is a web page (HTML), not the data.", path.string());
    if (kind.type == FileKind::Document) throw Error("{} is {}. {}", path.string(), kind.noun, kind.advice);
    if (kind.type == FileKind::Workbook) {
        const Corpus sheet = readCorpus(path, encoding);
        for (const std::string_view line : split(sheet.text, '\n')) add(rows.size() + 1, line);
    } else {
        TextReader reader(file, encoding, std::move(start));
        reader.limitAsList();
        while (const auto line = reader.nextLine()) add(reader.lineNumber(), *line);
        if (file.nextMember()) throw Error("{} holds several files. Unpack it and choose one.", path.string());
    }

    const auto fitting = [&](char candidate) {
        return std::ranges::count_if(rows, [&](const Row& row) { return wellFormed(splitRow(row.text, candidate)); });
    };
    constexpr std::string_view separators = "\t;, ";
    const auto most = fitting(std::ranges::max(separators, {}, fitting));
    const char separator =
        *std::ranges::find_if(separators, [&](char candidate) { return 2 * fitting(candidate) >= most; });
    for (Row& row : rows) row.fields = splitRow(row.text, separator);
    std::erase_if(rows, [](const Row& row) { return row.fields.empty(); });
    return rows;
}

}  // namespace lexiscope
