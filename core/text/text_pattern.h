#pragma once

#include <QRegularExpression>

#include <nlohmann/json_fwd.hpp>

#include <functional>
#include <string_view>

namespace lexiscope {

/// Matches a character with Unicode's White_Space property. PCRE's \s also matches U+180E, which lost that property.
constexpr const char* unicodeSpace = R"([\t-\r\x85\p{Z}])";

/// A regular expression that finds its matches in UTF-8 text.
class TextPattern {
public:
    /// Throws if the expression is not valid.
    explicit TextPattern(const QString& expression);
    /// Reads a pattern of tokenizer.json, which is {"String": …} or {"Regex": …}.
    static TextPattern described(const nlohmann::json& pattern);

    /// Visits the matches and the stretches between them, in order. None is empty, and together they cover the text.
    void split(std::string_view text, const std::function<void(std::string_view, bool matches)>& visit) const;

private:
    QRegularExpression expression_;
};

}  // namespace lexiscope
