// Files of labelled data as rows and columns, before it is known which columns matter.
#pragma once

#include "core/base/error.h"
#include "core/text/corpus.h"

namespace lexiscope {

struct Sheet {
    struct Row {
        size_t file;
        size_t line;
        std::vector<std::string> fields;
        bool opens = false;  ///< Whether it is the first word of a sentence, or follows an empty row.
    };

    std::string format;
    bool byWord = false;               ///< A row is a word, or else a whole example.
    std::vector<std::string> columns;  ///< Their names, or their numbers from 1.
    bool named = false;
    std::vector<Row> rows;
    std::vector<std::string> files;
    Warnings warnings;
    std::string unit = "line";  ///< What the numbers of its rows count.

    std::string placeOf(const Row& row) const { return fmt::format("{}, {} {}", files[row.file], unit, row.line); }
    void numberColumns(size_t count);
    /// Throws unless the row has a field for each column.
    void requireWidth(const Row& row) const;
};

/// The text of each of a corpus's files. Their names go into the sheet.
std::vector<std::string_view> filesOf(const Corpus& corpus, Sheet& sheet);
/// The name of the format that the text looks like.
std::string sheetFormatOf(const Corpus& corpus);

// Each throws, naming the line, where the text breaks the format.
Sheet readConll(const Corpus& corpus);
Sheet readConllU(const Corpus& corpus);
Sheet readSemCor(const Corpus& corpus);
Sheet readJsonLines(const Corpus& corpus);
Sheet readCopa(const Corpus& corpus);
Sheet readSquad(const Corpus& corpus);
/// Needs what withClassFolders() has noted.
Sheet readClassFolders(const Corpus& corpus);
/// Each line is a label, a space and a text, or has fastText's __label__ anywhere in it.
/// If all labels are like TREC's "NUM:dist", the coarse one is a column too.
Sheet readLabelledLines(const Corpus& corpus);
/// CSV with commas or semicolons, or TSV. The first row is not yet taken for names, and the widths are not yet checked.
Sheet readDelimited(const Corpus& corpus, bool tabs);

/// The columns "answer", "answer_start" and "other_answers", from SQuAD's list of answers or Hugging Face's two lists.
Json answerColumns(const Json& answers);
/// WiC keeps its labels in a file of their own, beside the data. Any other corpus is returned as it is.
Corpus withGoldLabels(Corpus data, const std::string& encoding);

/// The key among a corpus's text defaults for the folders of its files: a name and a count for each run of them.
constexpr const char* classFoldersKey = "folders";
/// Notes those, if the files lie in several folders that may be classes.
Corpus withClassFolders(Corpus data);

/// The items of a list as Python, NumPy or JSON prints it. Nothing if the field is no such list.
std::optional<std::vector<std::string>> listIn(const std::string& field);

/// Whether the first line of plain text is a table's header, with a column such as "text".
bool startsWithTextColumn(std::string_view text);

/// WordNet's name for one of its lexicographer files, such as "noun.animal"; empty if there is no such file.
std::string supersenseName(size_t number);

}  // namespace lexiscope
