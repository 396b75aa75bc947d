#pragma once

#include "core/base/settings.h"
#include "core/base/table.h"
#include "core/formats/sheet.h"
#include "core/text/task.h"

namespace lexiscope {

/// The format of a file, and which of its columns to use. The encoding is not among these.
Declaration taskFileDeclaration();

/// A file of labelled data, read as far as its rows, and which columns are meant.
class TaskFile {
public:
    /// `given` holds settings of taskFileDeclaration(), among others perhaps. They go before the corpus's own,
    /// which may also say that it holds translations.
    TaskFile(const Corpus& corpus, const Json& given, bool translations = false)
        : TaskFile(corpus, given, translations, true) {}
    /// Texts that are yet to be labelled. Its task has every row, each with a label that means nothing.
    static TaskFile unlabelled(const Corpus& corpus, const Json& given) { return {corpus, given, false, false}; }

    const Sheet& sheet() const { return sheet_; }
    /// The first rows, under the names of their columns.
    Table preview(size_t rows) const;
    /// Has later choices fall back on the usual column where a named one is missing, as in another file than a run's
    /// own.
    void forgiveMissingColumns() { forgiving_ = true; }
    /// The names of the columns that task() reads, under the names of their settings. Throws if that is not clear.
    Json columns() const;
    /// Entity tags become IOB2, whatever their scheme.
    Dataset task() const;

private:
    // Usual names of columns, without case, spaces or signs, the likeliest first.
    static constexpr std::string_view wordNames = "form word words token tokens";
    static constexpr std::string_view sentenceIdNames =
        "sentenceid sentid sentenceidx sentenceindex sentenceno sentencenumber sentence sent docid documentid id";

    struct Choice {
        size_t text;
        std::optional<size_t> second;
        std::optional<size_t> label;
        std::vector<size_t> options;  ///< The answers to choose among.
        bool tagsFirst = false;       ///< Whether it was the contents that put the words in the last column.
    };

    TaskFile(const Corpus& corpus, const Json& given, bool translations, bool labelled);

    // These tidy the rows of a table, in this order.
    void dropTitle();
    void dropSpareColumns();
    void takeHeader();
    void unpackLists();
    void groupWordRows();

    /// Whether the column's first rows, from the second on, are mostly different phrases.
    bool holdsProse(size_t column) const;
    bool startsWithNames() const;
    std::optional<size_t> asked(const std::string& setting) const { return named(setting, settings_.text(setting)); }
    std::optional<size_t> named(const std::string& setting, const std::string& wanted) const;
    std::vector<size_t> optionColumns() const;
    std::optional<size_t> knownAs(std::string_view names, const std::vector<std::optional<size_t>>& taken = {}) const;
    Choice chooseForWords() const;
    Choice choose() const;
    // Each completes examples that have been made row by row.
    void addOptions(const Choice& choice, Dataset& task) const;
    void findAnswers(const Choice& choice, Dataset& task) const;

    std::string name_;
    Settings settings_;
    bool translations_;
    bool labelled_;
    bool forgiving_ = false;
    Sheet sheet_;
};

/// Line n of one is the translation of line n of the other. Throws if their lengths differ.
Dataset alignedLines(const Corpus& source, const Corpus& target);

}  // namespace lexiscope
