#pragma once

#include <QString>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lexiscope {

// Text in core is UTF-8 in std::string; QString appears where Qt needs it.
inline QString qString(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

/// Works like qString(), but keeps a leading U+FEFF, which Qt would drop as a byte-order mark.
inline QString wholeQString(std::string_view text) {
    return qString(std::string(" ").append(text)).sliced(1);
}

inline bool isAsciiSpace(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

std::string_view trimmed(std::string_view text);
/// Splits at ASCII spaces and tabs, and drops empty fields.
std::vector<std::string_view> splitFields(std::string_view text);
/// Splits at every separator, and keeps empty fields.
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& items, std::string_view separator);

/// Parses the whole text as a number, ignoring the locale. NaN and infinity are accepted.
template <typename Number>
std::optional<Number> parseNumber(std::string_view text);
/// Works like parseNumber(), for text with one comma instead of the decimal point.
template <typename Number>
std::optional<Number> parseDecimalComma(std::string_view text);

/// Returns the text in curly quotes for a message, shortened if it is long.
std::string inQuotes(std::string_view text);
std::string capitalised(std::string_view text);
/// Formats a number as in "1,234,567".
std::string withCommas(uint64_t number);
/// Formats a count as in "1 word" or "1,200 words".
std::string countOf(uint64_t number, std::string_view noun);
/// Returns the text with each match of `pattern` replaced by `replacement(match)`.
QString replaceMatches(const QString& text, const QRegularExpression& pattern,
                       const std::function<QString(const QRegularExpressionMatch&)>& replacement);
/// Lists the first five items and says how many more there are.
std::string listSome(const std::vector<std::string>& items);
std::string formatSeconds(double seconds);
std::string formatBytes(uint64_t bytes);
/// Formats a fraction as in "12.3%", or as "n/a" if it is missing or NaN.
std::string formatPercent(std::optional<double> fraction);

}  // namespace lexiscope
