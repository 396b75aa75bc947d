#pragma once

#include <algorithm>
#include <optional>

#include "core/base/error.h"
#include "core/text/corpus.h"

namespace lexiscope {

/// A file of labelled data as rows and columns, before the columns' roles are known.
struct Sheet {
    struct Row {
        size_t file;
        size_t line;
        std::vector<std::string> fields;
        bool opens = false;  ///< Whether the row is a sentence's first word, or follows an empty row.

        /// Returns the number of fields up to the last that is not empty.
        size_t filledWidth() const;
        /// Removes empty fields from the end until at most `width` are left.
        void dropPadding(size_t width) { fields.resize(std::clamp(width, filledWidth(), fields.size())); }
    };

    std::string format;
    bool byWord = false;               ///< Whether each row is a word and not a whole example.
    std::vector<std::string> columns;  ///< The columns' names, or their numbers from 1.
    bool named = false;
    std::vector<Row> rows;
    std::vector<std::string> files;
    Warnings warnings;
    std::string unit = "line";  ///< What Row::line counts, for messages.

    std::string placeOf(const Row& row) const { return fmt::format("{}, {} {}", files[row.file], unit, row.line); }
    /// Names the columns 1, 2 and so on, up to the commonest `widthOf(row)`.
    void numberColumns(const std::function<size_t(const Row&)>& widthOf);
    /// Throws unless the row has a field for each column.
    void requireWidth(const Row& row) const;
};

/// Returns the text of each file of a corpus, and adds the files' names to the sheet.
std::vector<std::string_view> filesOf(const Corpus& corpus, Sheet& sheet);
/// Infers the name of the corpus's format, such as "csv". Throws if the corpus does not look like labelled data.
std::string sheetFormatOf(const Corpus& corpus);

// Each reader throws, naming the line, where the text breaks the format.
Sheet readConll(const Corpus& corpus);
Sheet readConllU(const Corpus& corpus);
Sheet readSemCor(const Corpus& corpus);
Sheet readJsonLines(const Corpus& corpus);
Sheet readCopa(const Corpus& corpus);
Sheet readSquad(const Corpus& corpus);
/// The corpus must have passed through withClassFolders().
Sheet readClassFolders(const Corpus& corpus);
/// Each line is a label, a space and a text, or has fastText's __label__ anywhere in it. If all labels are like TREC's
/// "NUM:dist", the coarse label gets a column too.
Sheet readLabelledLines(const Corpus& corpus);
/// Reads TSV, or CSV with commas or semicolons. The caller detects the header and checks the rows' widths.
Sheet readDelimited(const Corpus& corpus, bool tabs);

/// Reads JSON lines, TSV or CSV, whichever the corpus is. Only JSON lines come with `columns`; a header is the first
/// row. Empty columns are dropped, and so are title lines above the table, with a warning. Throws if there are no rows.
Sheet readTable(const Corpus& corpus);
/// Returns the first column whose whole name matches a regular expression, ignoring case, spaces, _ and -.
std::optional<size_t> columnMatching(const std::vector<std::string>& names, const QString& pattern);

/// Returns the fields "answer", "answer_start" and "other_answers" for answers in SQuAD's or Hugging Face's layout.
Json answerColumns(const Json& answers);
/// Adds the labels that WiC keeps in a separate file beside the data. Any other corpus is returned unchanged.
Corpus withGoldLabels(Corpus data, const std::string& encoding);

/// The key in Corpus::textDefaults that lists a [folder, count] pair for each run of files in the same folder.
constexpr const char* classFoldersKey = "folders";
/// Sets classFoldersKey if the files lie in several folders that may be classes.
Corpus withClassFolders(Corpus data);

/// Parses a list as Python, NumPy or JSON prints it. Returns nothing if the field is not such a list.
std::optional<std::vector<std::string>> listIn(const std::string& field);

/// Whether the first line of plain text is a table's header, with a column such as "text".
bool startsWithTextColumn(std::string_view text);

/// Returns WordNet's name for a lexicographer file, such as "noun.animal", or "" if the number is out of range.
std::string supersenseName(size_t number);

}  // namespace lexiscope
