#include "core/formats/running_text.h"

#include "core/base/limits.h"
#include "core/base/strings.h"
#include "core/formats/markup.h"
#include "core/formats/task_file.h"

namespace lexiscope {
namespace {

/// Extracts the text of one file after another, and collects the warnings for all of them.
class TextExtractor {
public:
    explicit TextExtractor(std::string column) : column_(std::move(column)) {}

    /// Returns nothing if the file is plain text already.
    std::optional<std::string> convert(const Corpus::File& file, std::string_view text, const Json& defaults) {
        name_ = Path(file.name).filename().string();
        if (file.type == FileKind::WebPage)
            return noting("Read the text of the web page {}, without its HTML tags.", textOfWebPage(text));
        if (file.type == FileKind::Subtitles)
            return noting("Read the spoken lines of {}, without their counters and times.", spokenLines(text));
        const bool tabular = file.type != FileKind::Text || !column_.empty() || startsWithTextColumn(text);
        std::optional<std::string> result =
            tabular ? columnOf({name_, name_, MappedString(text), defaults, {}, {file}}) : withoutLicence(text);
        if (!tabular && result) note("Left out what stands outside Project Gutenberg's START and END lines in {}.");
        if (hasInlineMarkup(result ? *result : text)) {
            limits::requireRoomFor(text.size(), name_);
            return noting("Took the HTML tags out of {}, and decoded references such as &amp;.",
                          withoutInlineMarkup(result ? *result : text));
        }
        if (hasCharacterReferences(result ? *result : text))
            note("References such as &amp; or &quot; in {} count as text.");
        return result;
    }

    Warnings warnings() const {
        Warnings lines;
        for (const auto& [message, names] : notes_)
            lines.push_back(qString(message).replace("{}", qString(listSome(names))).toStdString());
        return lines;
    }

private:
    std::string columnOf(const Corpus& table) {
        const TaskFile file =
            TaskFile::unlabelled(table, {{"text-column", column_}, {"second-column", "0"}, {"choice-columns", "0"}});
        Dataset rows;
        try {
            rows = file.task();
        } catch (const Error& error) {
            throw UnclearColumn(error.what(), file.sheet().columns);
        }
        if (file.sheet().named || file.sheet().columns.size() > 1)
            note(fmt::format("Read only the column {} of {{}}.", inQuotes(file.columns().value("text-column", ""))));
        for (const std::string& warning : rows.warnings) note(warning);
        // The rows of a treebank are sentences, and belong together.
        const std::string between = file.sheet().byWord ? "" : fmt::format("{}\n", fileBreak);
        std::string text;
        for (const Example& row : rows.examples) {
            if (!row.text.empty()) text.append(text.empty() ? "" : between).append(row.text) += '\n';
        }
        return withUnixLineEnds(text);
    }

    void note(const std::string& message) { notes_[message].push_back(name_); }

    std::string noting(const std::string& message, std::string text) {
        note(message);
        return text;
    }

    std::string column_;
    std::string name_;
    std::map<std::string, std::vector<std::string>> notes_;  ///< The files to which each message applies.
};

}  // namespace

Declaration runningTextDeclaration() {
    return {{.name = "text-column",
             .initial = "",
             .help = "For a table or JSON lines: the column with the text, by name or by number from 1."},
            {.name = "as-written",
             .initial = false,
             .help = "Read every file as plain text, with its columns, markup and licence."}};
}

Corpus runningText(Corpus files, const Json& given) {
    if (valueOr(given, "as-written", false)) return files;
    TextExtractor extractor(valueOr<std::string>(given, "text-column", ""));
    const std::vector<std::string_view> parts = files.parts();
    std::vector<std::optional<std::string>> converted;
    for (size_t i = 0; i < parts.size(); ++i) {
        // A stored corpus has no names of files, and comes here only if it is a table.
        const Corpus::File file = i < files.files.size() ? files.files[i] : Corpus::File{files.name, FileKind::Table};
        converted.push_back(extractor.convert(file, parts[i], files.textDefaults));
    }
    std::ranges::move(extractor.warnings(), std::back_inserter(files.warnings));
    if (std::ranges::none_of(converted, [](const auto& text) { return text.has_value(); })) return files;

    MappedString text;
    for (size_t i = 0; i < parts.size(); ++i) {
        if (i > 0) text.append(fileBreak) += '\n';
        text += converted[i] ? *converted[i] : parts[i];
        if (!text.ends_with('\n')) text += '\n';
    }
    if (trimmed(text).empty()) throw Error("{} holds no text.", files.source);
    files.text = std::move(text);
    files.files.clear();
    files.textDefaults.erase("format");
    return files;
}

}  // namespace lexiscope
