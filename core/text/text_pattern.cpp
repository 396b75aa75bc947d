#include "core/text/text_pattern.h"

#include "core/base/error.h"
#include "core/base/json.h"
#include "core/base/strings.h"
#include "core/text/unicode_breaks.h"

namespace lexiscope {

TextPattern::TextPattern(const QString& expression)
    : expression_(expression, QRegularExpression::UseUnicodePropertiesOption) {
    if (!expression_.isValid()) {
        throw Error("its pattern {} is no regular expression ({})", inQuotes(expression.toStdString()),
                    expression_.errorString().toStdString());
    }
}

TextPattern TextPattern::described(const nlohmann::json& pattern) {
    return TextPattern(pattern.contains("String")
                           ? QRegularExpression::escape(wholeQString(pattern["String"].get<std::string>()))
                           : wholeQString(pattern.at("Regex").get<std::string>()));
}

void TextPattern::split(std::string_view text, const std::function<void(std::string_view, bool)>& visit) const {
    size_t byte = 0;
    qsizetype unit = 0;
    // Qt counts UTF-16 units, and a character of four bytes takes two of them.
    const auto visitUpTo = [&](qsizetype end, bool matches) {
        const size_t begin = byte;
        while (unit < end && byte < text.size()) {
            unit += static_cast<uint8_t>(text[byte++]) >= 0xF0 ? 2 : 1;
            while (byte < text.size() && continuesCharacter(text[byte])) ++byte;
        }
        if (byte > begin) visit(text.substr(begin, byte - begin), matches);
    };
    for (const QRegularExpressionMatch& match : expression_.globalMatch(wholeQString(text))) {
        visitUpTo(match.capturedStart(), false);
        visitUpTo(match.capturedEnd(), true);
    }
    if (byte < text.size()) visit(text.substr(byte), false);
}

}  // namespace lexiscope
