#pragma once

#include <string>
#include <vector>

#include "core/base/json.h"

namespace lexiscope {

/// One value of a table. Numbers are distinguished from text so that they align right and export as numbers.
struct Cell {
    Cell(std::string value) : text(std::move(value)) {}
    Cell(const char* value) : text(value) {}

    static Cell integer(unsigned long long value);
    static Cell real(double value, int decimals);
    static Cell significant(double value, int digits);
    /// Makes a numeric cell from formatted text that has a unit or may be missing, such as "38.7%".
    static Cell figure(std::string value);

    std::string text;
    std::string exact;  ///< The number in machine-readable form; empty for a text cell.
};

/// Rows of results, as printed on the command line, shown in a card and exported as CSV.
struct Table {
    std::vector<std::string> columns;
    std::vector<std::vector<Cell>> rows;

    bool isNumeric(size_t column) const;
    void eraseColumn(const std::string& name);
    /// Appends the rows of `other`, each preceded by the cell `first`.
    void append(const Cell& first, const Table& other);
    /// Returns a LaTeX tabular environment, which needs the booktabs package.
    std::string toLatex() const;
    /// Returns the table with its columns padded to line up in a terminal.
    std::string toText() const;
    /// Returns RFC 4180 CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe.
    std::string toCsv() const;
    /// Returns the number of cells to which toCsv() adds an apostrophe.
    size_t formulaCount() const;
    /// Returns a list of objects whose keys are the column names in snake case.
    Json toJson() const;
};

/// Returns the text as one CSV field, in quotes if it needs them.
std::string csvQuoted(const std::string& text);

}  // namespace lexiscope
