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
    TaskFile(const Corpus& corpus, const Json& given, bool translations = false);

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
    struct Choice {
        size_t text;
        std::optional<size_t> second;
        std::optional<size_t> label;
    };

    void takeHeader();
    bool startsWithNames() const;
    std::optional<size_t> asked(const std::string& setting) const;
    std::optional<size_t> knownAs(std::string_view names, const std::vector<std::optional<size_t>>& taken = {}) const;
    Choice chooseForWords() const;
    Choice choose() const;

    std::string name_;
    Settings settings_;
    bool translations_;
    bool forgiving_ = false;
    Sheet sheet_;
};

/// Line n of one is the translation of line n of the other. Throws if their lengths differ.
Dataset alignedLines(const Corpus& source, const Corpus& target);

}  // namespace lexiscope
