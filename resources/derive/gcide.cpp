#include "resources/derive/gcide.h"

#include <QRegularExpression>

#include "core/base/strings.h"
#include "core/base/text_reader.h"

namespace lexiscope::derive {
namespace {

struct Rewrite {
    Rewrite(const char* from, const char* to = " ") : pattern(from), replacement(to) {}

    QRegularExpression pattern;
    QString replacement;
};

void applyAll(const std::vector<Rewrite>& rules, QString& text) {
    for (const Rewrite& each : rules) text.replace(each.pattern, each.replacement);
}

/// Accented letters are spelled in brackets: ['e], [a^], [ae], [imac].
void spellLetters(QString& text) {
    static const std::vector<Rewrite> rules{
        Rewrite(R"(\[(ae|oe|AE|OE)\])", R"(\1)"),
        Rewrite(R"(\[(?:[='"`^~.,*-]([a-zA-Z]{1,2})|([a-zA-Z]{1,2})[\^,~]|([a-zA-Z])(?:mac|um|dd|sl|ced|til))\])",
                R"(\1\2\3)"),
    };
    applyAll(rules, text);
}

void removeApparatus(QString& text) {
    static const std::vector<Rewrite> rules{
        Rewrite(R"(\[(?:[^\[\]]++|(?R))*+\])"),                    // etymologies, inflections, labels and source tags
        Rewrite(R"(^[^\[]*\]|\[.*$)"),                             // the same, cut by a paragraph break
        Rewrite(R"(\(?1913 Webster\]?|\+?PJC\]?)"),                // source tags that lost a bracket
        Rewrite(R"(\b(?:pl|sing)\. (?:[A-Z]\. )?\{[^{}]*\}\.?)"),  // plurals
        Rewrite(R"(\\[^\\]{0,80}\\(?: ?\([^()]*\))?)"),            // pronunciations
        Rewrite(R"(\([^()]*(?:[a-z]["`*][a-z)]|[?#])[^()]*\)?)"),  // more of them
        Rewrite(R"((?:-- )?\S*[A-Za-z]["`*]+-?[a-z]\S*)"),         // derived words, spelled with their stress
        Rewrite(R"(\((?:[A-Z][A-Za-z]*\.?[ ,&]*){1,4}\))"),        // fields, as in (Bot.)
        Rewrite(
            R"(--(?:\d )?[A-Z][\w'-]*\.?(?: (?:[A-Z][\w'-]*\.?|&|of|de|[ivxlc]+\.|\d+[.,]|\([^()]*\)\.?))*)"),  // authors
        Rewrite(
            R"(\b(?:See|Cf\.)(?: also| under| Note under| Illust\. (?:of|under|in))? \{[^.]*\.)"),  // cross-references
        Rewrite(
            R"((?<![\w.])(?:n|a|v|t|i|p|pl|adj|adv|imp|pr|vb|prep|sing|interj|conj|pron|superl|compar|fem|masc|pret|pers|prop)\.(?![a-z])[ ,;&]*)"),
        Rewrite(R"((?:^|(?<= ))(?:\d{1,2}\.|\([a-z]\)|Syn:|Note:|Usage:|--)(?= ))"),
        Rewrite(R"([{}\\]|<[^<>]*>)", ""),
        Rewrite(R"( +(?=[ ,.;:]))", ""),
        Rewrite(R"(^[ ,.;:&]+)", ""),
        Rewrite(R"(^\([^ ()]+\)[,.] *)", ""),  // a pronunciation with no marks in it
    };
    applyAll(rules, text);
}

}  // namespace

std::string GcideCleaner::clean(QString paragraph) {
    static const QRegularExpression head(R"(^(\S[^\\\n]*?) \\)");
    static const QRegularExpression otherSpellings(
        R"(^[^\\]*\\(?:(?: ?\([^()]*\))?,? (?:or )?[^\\\[\].]{1,40} \\[^\\]*\\)*)");
    static const QRegularExpression sense(R"(^ {1,6}(?:\d+\.|\([a-z]\)|Syn:) )");
    static const QRegularExpression letters("[A-Za-z]{2}");

    const bool fromWordNet = paragraph.contains("[WordNet");
    spellLetters(paragraph);
    const QRegularExpressionMatch entry = head.match(paragraph);
    const bool defines = entry.hasMatch() || sense.match(paragraph).hasMatch();
    if (entry.hasMatch()) {
        headword_ = entry.captured(1);
        removeApparatus(headword_);
        paragraph = paragraph.mid(entry.capturedEnd(1) + 2).simplified().remove(otherSpellings).prepend(' ');
    }
    // WordNet is added separately, without the part that is held out.
    if (fromWordNet) return {};

    paragraph = paragraph.simplified();
    removeApparatus(paragraph);
    if (!paragraph.contains(letters)) return {};
    return (defines ? headword_ + ": " + paragraph : paragraph).simplified().toStdString();
}

std::vector<std::string> readGcide(const Path& file) {
    InputFile input(file);
    TextReader reader(input, "latin1");
    GcideCleaner cleaner;
    std::vector<std::string> lines;
    std::string paragraph;
    const auto flush = [&] {
        std::string line = cleaner.clean(qString(std::exchange(paragraph, {})));
        if (!line.empty()) lines.push_back(std::move(line));
    };
    bool inEntries = false;  // the licence comes first
    while (const auto line = reader.nextLine()) {
        inEntries = inEntries || line->find(" \\") != std::string_view::npos;
        if (trimmed(*line).empty()) {
            flush();
        } else if (inEntries) {
            paragraph.append(*line).append("\n");
        }
    }
    flush();
    return lines;
}

}  // namespace lexiscope::derive
