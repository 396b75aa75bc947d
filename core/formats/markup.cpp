#include "core/formats/markup.h"

#include <libxml/HTMLparser.h>

#include <memory>
#include <vector>

#include "core/base/error.h"
#include "core/base/strings.h"

namespace lexiscope {
namespace {

constexpr auto anyCase = QRegularExpression::CaseInsensitiveOption;
const QRegularExpression formattingTag(
    R"(</?(br|p|div|li|ul|ol|i|b|u|em|strong|span|a|font|h[1-6])(\s+[\w-]+=[^<>\n]*)?\s*/?>)", anyCase);
const QRegularExpression characterReference(R"(&(#\d{1,7}|#x[0-9a-f]{1,6}|[a-z][a-z0-9]{1,7});)", anyCase);

/// Whether the start of the text matches at least twice, and at least once per 2,000 characters.
bool isFrequent(const QRegularExpression& pattern, std::string_view text) {
    const QString start = qString(text.substr(0, 1 << 18));
    qsizetype count = 0;
    for (auto matches = pattern.globalMatch(start); matches.hasNext(); matches.next()) ++count;
    return count >= 2 && 2000 * count >= start.size();
}

std::string_view viewOf(const xmlChar* text) {
    return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

bool breaksText(std::string_view element) {
    static const std::vector<std::string_view> blocks = splitFields(
        "address article blockquote br caption dd div dt figcaption footer h1 h2 h3 h4 h5 h6 header hr li ol p pre "
        "section table td th tr ul");
    return std::ranges::count(blocks, element) > 0;
}

/// A form feed stands for each break between blocks, since a line end in HTML is only a space.
void appendText(const xmlNode* node, std::string& text) {
    for (; node != nullptr; node = node->next) {
        const std::string_view name = viewOf(node->name);
        if (node->type == XML_TEXT_NODE) text += viewOf(node->content);
        if (node->type != XML_ELEMENT_NODE || name == "head" || name == "script" || name == "style" || name == "nav")
            continue;
        if (breaksText(name)) text += '\f';
        appendText(node->children, text);
        if (breaksText(name)) text += '\f';
    }
}

QString characterFor(const QRegularExpressionMatch& reference) {
    const QString name = reference.captured(1);
    const htmlEntityDesc* known = htmlEntityLookup(reinterpret_cast<const xmlChar*>(name.toLatin1().constData()));
    const char32_t code = known != nullptr                             ? known->value
                          : name.startsWith("#x", Qt::CaseInsensitive) ? name.mid(2).toUInt(nullptr, 16)
                          : name.startsWith('#')                       ? name.mid(1).toUInt()
                                                                       : 0;
    return code >= ' ' && code <= QChar::LastValidCodePoint ? QString::fromUcs4(&code, 1) : reference.captured();
}

}  // namespace

std::string textOfWebPage(std::string_view html) {
    if (html.size() > INT32_MAX) throw Error("A web page of {} is too large to read.", formatBytes(html.size()));
    const std::unique_ptr<xmlDoc, void (*)(xmlDoc*)> page(
        htmlReadMemory(
            html.data(), static_cast<int>(html.size()), nullptr, "UTF-8",
            HTML_PARSE_RECOVER | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING | HTML_PARSE_NONET | HTML_PARSE_IGNORE_ENC),
        xmlFreeDoc);
    std::string flat;
    if (page) appendText(page->children, flat);
    std::string text;
    for (const std::string_view block : split(flat, '\f')) {
        if (const QString words = qString(block).simplified(); !words.isEmpty()) text += words.toStdString() + "\n\n";
    }
    return text;
}

bool hasInlineMarkup(std::string_view text) {
    return isFrequent(formattingTag, text);
}

bool hasCharacterReferences(std::string_view text) {
    return isFrequent(characterReference, text);
}

std::string withoutInlineMarkup(std::string_view text) {
    const QString bare = replaceMatches(qString(text), formattingTag, [](const QRegularExpressionMatch& tag) {
        return breaksText(tag.captured(1).toLower().toStdString()) ? "\n" : "";
    });
    return replaceMatches(bare, characterReference, characterFor).toStdString();
}

std::string spokenLines(std::string_view subtitles) {
    static const QRegularExpression styling(R"(<[^<>]*>|\{\\[^{}]*\})");
    std::string text;
    // A cue is whatever follows a line of timings, up to the next blank line.
    bool inCue = false;
    for (const std::string_view line : split(subtitles, '\n')) {
        const bool timings = line.find("-->") != std::string_view::npos;
        if (inCue && !timings && !trimmed(line).empty()) {
            if (!text.empty() && text.back() != '\n') text += ' ';
            text +=
                replaceMatches(qString(trimmed(line)).remove(styling), characterReference, characterFor).toStdString();
            continue;
        }
        if (std::exchange(inCue, timings)) text += '\n';
    }
    return text;
}

std::optional<std::string> withoutLicence(std::string_view book) {
    static const QRegularExpression marker(R"(^\*\*\*\s*(START|END) OF (THE|THIS) PROJECT GUTENBERG[^*]*(\*\*\*)?)",
                                           anyCase);
    std::optional<std::string> kept;
    size_t begin = 0;  // npos after an END line
    for (size_t stars = book.find("***"); stars != std::string_view::npos; stars = book.find("***", stars + 3)) {
        const QRegularExpressionMatch match = marker.match(qString(book.substr(stars, 300)));
        if (!match.hasMatch()) continue;
        const bool starts = match.captured(1).size() == 5;
        if (!kept) kept.emplace();
        if (!starts && begin < stars) kept->append(trimmed(book.substr(begin, stars - begin))) += "\n\n";
        // A long title may carry the closing stars over to the next line.
        const size_t length = match.captured(3).isEmpty() ? 0 : match.captured().toUtf8().size();
        begin = starts ? book.find('\n', stars + length) : std::string_view::npos;
    }
    if (kept && begin < book.size()) kept->append(book.substr(begin));
    return kept;
}

}  // namespace lexiscope
