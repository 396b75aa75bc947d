#include "core/base/table.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "core/base/strings.h"

namespace lexiscope {
namespace {

/// Returns whether a spreadsheet would evaluate the cell as a formula. A number such as -1 is not a formula.
bool runsAsFormula(const Cell& cell) {
    const std::string& text = cell.text;
    return cell.exact.empty() && text.size() > 1 &&
           std::string_view("=+-@\t\r").find(text[0]) != std::string_view::npos &&
           !std::isfinite(parseNumber<double>(text).value_or(parseDecimalComma<double>(text).value_or(NAN)));
}

/// Replaces control characters with spaces, so that a user's word cannot move the cursor or recolour the terminal.
std::string printable(std::string text) {
    std::ranges::replace_if(
        text, [](char c) { return static_cast<unsigned char>(c) < ' '; }, ' ');
    return text;
}

Cell numberCell(double value, const std::string& text) {
    Cell cell(std::isnan(value) ? "undefined" : std::isinf(value) ? (value > 0 ? "∞" : "-∞") : text);
    cell.exact = std::isnan(value) ? "nan" : fmt::format("{:.7g}", value);
    return cell;
}

std::string latexField(const std::string& text) {
    static const std::map<char, std::string> named{{'\\', "textbackslash"},  {'~', "textasciitilde"},
                                                   {'^', "textasciicircum"}, {'<', "textless"},
                                                   {'>', "textgreater"},     {'|', "textbar"}};
    // Without leading braces, LaTeX would read a [ or * as an option of the preceding line break.
    std::string escaped = text.starts_with('[') || text.starts_with('*') ? "{}" : "";
    for (const char c : printable(text)) {
        if (named.contains(c) || std::string_view("&%$#_{}").find(c) != std::string_view::npos) escaped += '\\';
        escaped += named.contains(c) ? named.at(c) + "{}" : std::string(1, c);
    }
    return qString(escaped).replace("∞", "$\\infty$").replace("±", "$\\pm$").replace("×", "$\\times$").toStdString();
}

std::vector<std::vector<Cell>> withHeader(const Table& table) {
    std::vector<std::vector<Cell>> lines{{table.columns.begin(), table.columns.end()}};
    lines.insert(lines.end(), table.rows.begin(), table.rows.end());
    return lines;
}

}  // namespace

Cell Cell::integer(unsigned long long value) {
    Cell cell(withCommas(value));
    cell.exact = std::to_string(value);
    return cell;
}

Cell Cell::real(double value, int decimals) {
    return numberCell(value, fmt::format("{:.{}f}", value, decimals));
}

Cell Cell::significant(double value, int digits) {
    return numberCell(value, fmt::format("{:.{}g}", value, digits));
}

Cell Cell::figure(std::string value) {
    Cell cell(std::move(value));
    cell.exact = cell.text;
    return cell;
}

bool Table::isNumeric(size_t column) const {
    return std::ranges::any_of(rows, [column](const auto& row) { return !row[column].exact.empty(); });
}

std::string Table::toText() const {
    const auto lines = withHeader(*this);
    std::vector<std::string> texts(lines.size());
    for (size_t column = 0; column < columns.size(); ++column) {
        qsizetype width = 0;
        for (const auto& line : lines) width = std::max(width, qString(line[column].text).size());
        const bool right = isNumeric(column);
        for (size_t i = 0; i < lines.size(); ++i) {
            const std::string text = printable(lines[i][column].text);
            texts[i] += right ? fmt::format("{:>{}}  ", text, width) : fmt::format("{:<{}}  ", text, width);
        }
    }
    for (std::string& text : texts) text.erase(text.find_last_not_of(' ') + 1);
    return join(texts, "\n") + '\n';
}

Json Table::toJson() const {
    std::vector<std::string> keys;
    keys.reserve(columns.size());
    for (const std::string& column : columns) keys.push_back(qString(column).toLower().replace(' ', '_').toStdString());
    Json list = Json::array();
    for (const auto& row : rows) {
        Json& entry = list.emplace_back();
        for (size_t i = 0; i < keys.size(); ++i) {
            const auto number = parseNumber<double>(row[i].exact);
            entry[keys[i]] = !number ? Json(row[i].text) : std::isfinite(*number) ? Json::parse(row[i].exact) : Json();
        }
    }
    return list;
}

void Table::append(const Cell& first, const Table& other) {
    for (const std::vector<Cell>& cells : other.rows) {
        std::vector<Cell>& row = rows.emplace_back(cells);
        row.insert(row.begin(), first);
    }
}

void Table::eraseColumn(const std::string& name) {
    const auto column = std::ranges::find(columns, name) - columns.begin();
    columns.erase(columns.begin() + column);
    for (auto& row : rows) row.erase(row.begin() + column);
}

std::string Table::toLatex() const {
    std::string latex = "\\begin{tabular}{";
    for (size_t column = 0; column < columns.size(); ++column) latex += isNumeric(column) ? 'r' : 'l';
    latex += "}\n\\toprule\n";
    bool header = true;
    for (const auto& line : withHeader(*this)) {
        for (const Cell& cell : line) latex += latexField(cell.text) + (&cell == &line.back() ? " \\\\\n" : " & ");
        if (std::exchange(header, false)) latex += "\\midrule\n";
    }
    return latex + "\\bottomrule\n\\end{tabular}\n";
}

std::string csvQuoted(const std::string& text) {
    if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
    return '"' + qString(text).replace('"', "\"\"").toStdString() + '"';
}

size_t Table::formulaCount() const {
    size_t count = 0;
    for (const auto& line : withHeader(*this)) count += std::ranges::count_if(line, runsAsFormula);
    return count;
}

std::string Table::toCsv() const {
    std::string csv;
    for (const auto& line : withHeader(*this)) {
        for (const Cell& cell : line) {
            csv += !cell.exact.empty() ? cell.exact : csvQuoted(runsAsFormula(cell) ? '\'' + cell.text : cell.text);
            if (&cell != &line.back()) csv += ',';
        }
        csv += "\r\n";
    }
    return csv;
}

}  // namespace lexiscope
