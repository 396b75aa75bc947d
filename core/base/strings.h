#pragma once

#include <QString>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lexiscope {

// Text in core is UTF-8 in std::string; QString appears where Qt needs it.
inline QString qString(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

/// As qString, but a U+FEFF at the start stays.
inline QString wholeQString(std::string_view text) {
    return qString(std::string(" ").append(text)).sliced(1);
}

inline bool isAsciiSpace(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

std::string_view trimmed(std::string_view text);
/// The non-empty pieces between ASCII spaces and tabs.
std::vector<std::string_view> splitFields(std::string_view text);
/// Every piece between separators, empty ones too.
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& items, std::string_view separator);

/// The whole text as a number, whatever the locale. NaN and infinity are returned as such.
template <typename Number>
std::optional<Number> parseNumber(std::string_view text);
/// As parseNumber, for text with one comma in place of the decimal point.
template <typename Number>
std::optional<Number> parseDecimalComma(std::string_view text);

/// “text”, shortened if it is long, for messages.
std::string inQuotes(std::string_view text);
std::string capitalised(std::string_view text);
/// 1,234,567
std::string withCommas(uint64_t number);
/// "1 word", "1,200 words"
std::string countOf(uint64_t number, std::string_view noun);
/// The first few items and how many more there are.
std::string listSome(const std::vector<std::string>& items);
std::string formatSeconds(double seconds);
std::string formatBytes(uint64_t bytes);
/// A fraction as "12.3%", or "n/a" where there is none.
std::string formatPercent(std::optional<double> fraction);

}  // namespace lexiscope
