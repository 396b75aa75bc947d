#pragma once

#include <string>
#include <vector>

#include "core/base/json.h"

namespace lexiscope {

/// One value of a table. Numbers are marked so that they align right and so that text never passes for one.
struct Cell {
    Cell(std::string value) : text(std::move(value)) {}
    Cell(const char* value) : text(value) {}

    static Cell integer(unsigned long long value);
    static Cell real(double value, int decimals);
    static Cell significant(double value, int digits);
    /// A figure that has a unit or may be missing, such as "38.7%".
    static Cell figure(std::string value);

    std::string text;
    std::string exact;  ///< The figure as a program would read it; empty for text.
};

/// Rows of results, as printed on the command line, shown in a card and exported as CSV.
struct Table {
    std::vector<std::string> columns;
    std::vector<std::vector<Cell>> rows;

    bool isNumeric(size_t column) const;
    void eraseColumn(const std::string& name);
    /// Appends the rows of another table, each after one more cell.
    void append(const Cell& first, const Table& other);
    /// A tabular environment that needs the booktabs package.
    std::string toLatex() const;
    /// Columns padded to line up in a terminal.
    std::string toText() const;
    /// RFC 4180. Text that a spreadsheet would run as a formula gets a leading apostrophe.
    std::string toCsv() const;
    /// How many cells toCsv() changes in that way.
    size_t formulaCount() const;
    /// A list of objects whose keys are the column names in snake case.
    Json toJson() const;
};

/// The text as one field of CSV, in quotes if it needs them.
std::string csvQuoted(const std::string& text);

}  // namespace lexiscope
