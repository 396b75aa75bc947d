#include "core/base/strings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <QRegularExpression>

#include <algorithm>
#include <charconv>
#include <cmath>

#if defined(_LIBCPP_VERSION)
#include <fast_float/fast_float.h>
#endif

namespace lexiscope {

#if defined(_LIBCPP_VERSION)
using fast_float::from_chars;  // Apple's library parses floating-point numbers only from macOS 26 on.
#else
using std::from_chars;
#endif

std::string_view trimmed(std::string_view text) {
    while (!text.empty() && isAsciiSpace(text.front())) text.remove_prefix(1);
    while (!text.empty() && isAsciiSpace(text.back())) text.remove_suffix(1);
    return text;
}

std::vector<std::string_view> splitFields(std::string_view text) {
    std::vector<std::string_view> fields;
    size_t begin = 0;
    for (size_t i = 0; i <= text.size(); ++i) {
        if (i < text.size() && text[i] != ' ' && text[i] != '\t') continue;
        if (i > begin) fields.push_back(text.substr(begin, i - begin));
        begin = i + 1;
    }
    return fields;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    for (size_t begin = 0; begin <= text.size();) {
        const size_t end = std::min(text.find(separator, begin), text.size());
        pieces.push_back(text.substr(begin, end - begin));
        begin = end + 1;
    }
    return pieces;
}

std::string join(const std::vector<std::string>& items, std::string_view separator) {
    return fmt::to_string(fmt::join(items, separator));
}

template <typename Number>
std::optional<Number> parseNumber(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    Number value{};
    const auto [end, error] = from_chars(text.data(), text.data() + text.size(), value);
    if (end != text.data() + text.size()) return std::nullopt;
    if constexpr (std::is_same_v<Number, float>) {
        // A value outside the range of a float is converted from a double: 1e-60 becomes 0 and 1e60 becomes infinity.
        if (error == std::errc::result_out_of_range) return parseNumber<double>(text);
    }
    return error == std::errc() ? std::optional(value) : std::nullopt;
}

template <typename Number>
std::optional<Number> parseDecimalComma(std::string_view text) {
    if (std::ranges::count(text, ',') != 1) return std::nullopt;
    std::string copy(text);
    std::ranges::replace(copy, ',', '.');
    return parseNumber<Number>(copy);
}

template std::optional<float> parseNumber(std::string_view);
template std::optional<double> parseNumber(std::string_view);
template std::optional<int64_t> parseNumber(std::string_view);
template std::optional<float> parseDecimalComma(std::string_view);
template std::optional<double> parseDecimalComma(std::string_view);

std::string capitalised(std::string_view text) {
    const QString whole = qString(text);
    return (whole.left(1).toUpper() + whole.mid(1)).toStdString();
}

std::string inQuotes(std::string_view text) {
    constexpr qsizetype longest = 60;
    const QString whole = qString(text.substr(0, 4 * longest + 1));
    return fmt::format("“{}{}”", whole.left(longest).toStdString(), whole.size() > longest ? "…" : "");
}

std::string withCommas(uint64_t number) {
    std::string text = std::to_string(number);
    for (size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, 1, ',');
    return text;
}

std::string countOf(uint64_t number, std::string_view noun) {
    return fmt::format("{} {}{}", withCommas(number), noun, number == 1 ? "" : "s");
}

QString replaceMatches(const QString& text, const QRegularExpression& pattern,
                       const std::function<QString(const QRegularExpressionMatch&)>& replacement) {
    QString result;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : pattern.globalMatch(text)) {
        result += text.mid(done, match.capturedStart() - done) + replacement(match);
        done = match.capturedEnd();
    }
    return result + text.mid(done);
}

std::string listSome(const std::vector<std::string>& items) {
    constexpr size_t shown = 5;
    if (items.size() <= shown) return join(items, ", ");
    return fmt::format("{} and {} more", join({items.begin(), items.begin() + shown}, ", "),
                       withCommas(items.size() - shown));
}

std::string formatSeconds(double seconds) {
    if (seconds < 0.95) return "under 1 s";
    if (seconds < 90) return fmt::format("{:.0f} s", seconds);
    if (seconds < 90 * 60) return fmt::format("{:.0f} min", seconds / 60);
    return fmt::format("{:.1f} h", seconds / 3600);
}

std::string formatBytes(uint64_t bytes) {
    const auto size = static_cast<double>(bytes);
    if (size < 1e6) return fmt::format("{:.0f} kB", std::ceil(size / 1e3));
    return size < 1e9 ? fmt::format("{:.0f} MB", size / 1e6) : fmt::format("{:.1f} GB", size / 1e9);
}

std::string formatPercent(std::optional<double> fraction) {
    return fraction && !std::isnan(*fraction) ? fmt::format("{:.1f}%", 100 * *fraction) : "n/a";
}

}  // namespace lexiscope
