// CSV as in RFC 4180, and TSV, in which a quote is plain text unless it properly encloses a whole field.

#include <algorithm>

#include "core/base/strings.h"
#include "core/formats/sheet.h"

namespace lexiscope {
namespace {

class FieldScanner {
public:
    FieldScanner(std::string_view text, char separator) : rest_(text), ends_{separator, '\n'} {}

    bool atEnd() const { return rest_.empty(); }
    size_t line() const { return line_; }

    /// Returns the next row's fields, or nothing if a quote is not closed.
    std::optional<std::vector<std::string>> nextRow() {
        std::vector<std::string> fields;
        for (bool more = true; more;) {
            const size_t start = std::min(rest_.find_first_not_of(' '), rest_.size());
            const size_t closed = rest_.substr(start).starts_with('"') ? afterClosingQuote(start) : 0;
            if (closed == std::string_view::npos && ends_[0] != '\t') return std::nullopt;
            const bool quoted = closed != 0 && closed != std::string_view::npos;
            const size_t end = std::min(rest_.find_first_of(ends_, quoted ? closed : 0), rest_.size());
            QString field = qString(quoted ? rest_.substr(start + 1, closed - start - 2) : rest_.substr(0, end));
            line_ += field.count('\n');
            fields.push_back((quoted ? field.replace("\"\"", "\"") : field).trimmed().toStdString());
            more = end < rest_.size() && rest_[end] != '\n';
            rest_.remove_prefix(std::min(end + 1, rest_.size()));
        }
        ++line_;
        return fields;
    }

private:
    size_t afterClosingQuote(size_t opening) const {
        for (size_t offset = opening + 1; offset < rest_.size() && (rest_[offset] != '\t' || ends_[0] != '\t');
             ++offset) {
            if (rest_[offset] != '"') continue;
            if (rest_.substr(++offset).starts_with('"')) continue;
            const size_t next = rest_.find_first_not_of(' ', offset);
            return next >= rest_.size() || ends_.find(rest_[next]) < 2 ? offset : std::string_view::npos;
        }
        return std::string_view::npos;
    }

    std::string_view rest_;
    std::string ends_;
    size_t line_ = 1;
};

/// Counts how many of the first 200 rows have as many fields as the first row; 0 if that row has a single field.
size_t evenRows(std::string_view text, char separator) {
    FieldScanner scanner(trimmed(text), separator);
    std::vector<size_t> widths;
    while (!scanner.atEnd() && widths.size() < 200) {
        const auto fields = scanner.nextRow();
        if (!fields) break;
        widths.push_back(fields->size());
    }
    return widths.empty() || widths[0] < 2 ? 0 : std::ranges::count(widths, widths[0]);
}

}  // namespace

Sheet readDelimited(const Corpus& corpus, bool tabs) {
    Sheet sheet{.format = tabs ? "tsv" : "csv"};
    const char separator = tabs ? '\t' : evenRows(corpus.text, ';') > evenRows(corpus.text, ',') ? ';' : ',';
    for (size_t file = 0; const std::string_view text : filesOf(corpus, sheet)) {
        bool afterGap = false;
        for (FieldScanner scanner(text, separator); !scanner.atEnd();) {
            Sheet::Row row{file, scanner.line()};
            auto fields = scanner.nextRow();
            if (!fields)
                throw Error(
                    "{}: a field opens with a quote that does not close at its end. Inside a quoted field, a quote is "
                    "written twice.",
                    sheet.placeOf(row));
            row.fields = std::move(*fields);
            row.opens = std::exchange(afterGap, std::ranges::all_of(row.fields, &std::string::empty));
            if (!afterGap) sheet.rows.push_back(std::move(row));
        }
        ++file;
    }
    return sheet;
}

}  // namespace lexiscope
