#pragma once

#include "core/base/settings.h"
#include "core/base/table.h"
#include "core/formats/sheet.h"
#include "core/text/task.h"

namespace lexiscope {

/// Declares the settings for a file's format and columns. The character encoding is declared separately.
Declaration taskFileDeclaration();

/// A file of labelled data, parsed into rows, from whose columns a Dataset is made.
class TaskFile {
public:
    /// `given` may include settings of taskFileDeclaration(), which override the corpus's defaults. Those defaults may
    /// also say that the corpus holds translations.
    TaskFile(const Corpus& corpus, const Json& given, bool translations = false)
        : TaskFile(corpus, given, translations, true) {}
    /// Reads texts without labels. task() then returns every row, with a placeholder label.
    static TaskFile unlabelled(const Corpus& corpus, const Json& given) { return {corpus, given, false, false}; }

    const Sheet& sheet() const { return sheet_; }
    /// Returns the first rows under the names of their columns.
    Table preview(size_t rows) const;
    /// Infers a column where the named one is missing, for files other than the one that a run was trained on.
    void forgiveMissingColumns() { forgiving_ = true; }
    /// Returns the names of the columns that task() reads, keyed by setting. Throws if they cannot be inferred.
    Json columns() const;
    /// Builds the dataset. Entity tags of any scheme are converted to IOB2.
    Dataset task() const;

private:
    // Common column names in lower case, without spaces or punctuation, the likeliest first.
    static constexpr std::string_view wordNames = "form word words token tokens";
    static constexpr std::string_view sentenceIdNames =
        "sentenceid sentid sentenceidx sentenceindex sentenceno sentencenumber sentence sent docid documentid id";

    struct Choice {
        size_t text;
        std::optional<size_t> second;
        std::optional<size_t> label;
        std::vector<size_t> options;  ///< The columns of multiple-choice answers.
        bool tagsFirst = false;       ///< Whether the words were inferred to follow their tags.
    };

    TaskFile(const Corpus& corpus, const Json& given, bool translations, bool labelled);

    // These steps tidy the rows of a table, in this order.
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
    // These steps complete the examples of multiple-choice and question-answering tasks.
    void addOptions(const Choice& choice, Dataset& task) const;
    void findAnswers(const Choice& choice, Dataset& task) const;

    std::string name_;
    Settings settings_;
    bool translations_;
    bool labelled_;
    bool forgiving_ = false;
    Sheet sheet_;
};

/// Pairs line n of `source` with its translation, line n of `target`. Throws if the numbers of lines differ.
Dataset alignedLines(const Corpus& source, const Corpus& target);

}  // namespace lexiscope
