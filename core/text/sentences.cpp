#include "core/text/sentences.h"

#include <QRegularExpression>
#include <algorithm>

#include "core/base/strings.h"
#include "core/text/corpus.h"
#include "core/text/unicode_breaks.h"

namespace lexiscope {
namespace {

using Lines = std::vector<std::string_view>;

bool isDocTag(std::string_view line) {
    return line == "</doc>" || line == "<doc>" || (line.starts_with("<doc ") && line.ends_with('>'));
}

/// Matches WikiText's " = Title = ", but not subheadings, which repeat the equals sign.
bool isHeading(std::string_view line) {
    return line.starts_with("= ") && line.ends_with(" =") && !line.starts_with("= =");
}

/// Wrapped prose has short lines and sentences that run across them. A list of sentences or paragraphs does not.
bool isHardWrapped(const Lines& lines, bool tidy) {
    constexpr size_t widestWrap = 160;
    if (!std::ranges::all_of(lines, [](auto line) { return characterCount(line) <= widestWrap; })) return false;
    if (std::ranges::any_of(lines, endsSentence)) return !std::ranges::all_of(lines, endsSentence);
    // A paragraph may also lead up to a list or a quotation. Its lines are then full, but for the last.
    constexpr size_t narrowestWrap = 40;
    const size_t widest = std::ranges::max(lines, {}, std::ranges::size).size();
    const auto isFull = [&](std::string_view line) { return 4 * line.size() >= 3 * std::max(widest, narrowestWrap); };
    const std::string_view last = trimmed(lines.back());
    const bool leadsOn = last.ends_with(':') || last.ends_with(';') || last.ends_with(',') || last.ends_with("--") ||
                         last.ends_with("—");
    return tidy && leadsOn && std::all_of(lines.begin(), lines.end() - 1, isFull);
}

/// Whether a sentence break comes only of a title or an initial before a name, as in "Dr. Cedar" or "J. Alder".
bool cutsName(std::string_view before, std::string_view after) {
    static const QRegularExpression title(
        R"((?<![\p{L}\p{N}'’])(Mr|Mrs|Ms|Messrs|Dr|Prof|St|Mt|Rev|Hon|Fr|Sr|Sra|Mme|Mlle|Capt|Col|Gen|Lt|Maj|Sgt|Gov|Sen|Rep|vs|cf|e\.g|i\.e|(?!I)\p{Lu})\.\s*$)");
    // Before these words the full stop also ends the sentence, as in "on Elm St. The house".
    static const QRegularExpression opener(
        R"(^\W*(The|An?|I|It|He|She|We|They|You|This|That|These|Those|There|Then|But|And|In|On|At|If|When|So|His|Her)(?![\w.]))");
    // Nearly every sentence ends in a longer word than any title, so the patterns can usually be skipped.
    constexpr size_t longestTitle = 7;
    const QString end = qString(before.substr(before.size() - std::min(before.size(), 3 * longestTitle))).simplified();
    if (!end.endsWith('.') || end.size() - end.lastIndexOf(' ') > static_cast<qsizetype>(longestTitle) + 4)
        return false;
    return end.contains(title) && !qString(after.substr(0, 16)).contains(opener);
}

class Splitter {
public:
    Splitter(const TextSettings& settings, const SentenceVisitor& visitor) : settings_(settings), visitor_(visitor) {}

    void addLine(std::string_view line) {
        if (!settings_.linesAreSentences && settings_.documents != TextSettings::Documents::Line)
            return paragraph_.push_back(line);
        if (settings_.linesAreSentences) {
            visitor_.onSentence(line);
        } else {
            splitParagraph(line, visitor_.onSentence);
        }
        if (settings_.documents == TextSettings::Documents::Line) visitor_.onDocumentEnd();
    }

    void endParagraph(bool endsDocument) {
        if (paragraph_.size() > 1 && isHardWrapped(paragraph_, settings_.tidy)) {
            const std::string_view whole(paragraph_.front().begin(), paragraph_.back().end());
            std::string joined(whole);
            std::ranges::replace(joined, '\n', ' ');
            splitParagraph(joined, [&](std::string_view sentence) {
                visitor_.onSentence(whole.substr(sentence.data() - joined.data(), sentence.size()));
            });
        } else {
            for (const std::string_view line : paragraph_) splitParagraph(line, visitor_.onSentence);
        }
        paragraph_.clear();
        if (endsDocument || settings_.documents == TextSettings::Documents::Paragraph) visitor_.onDocumentEnd();
    }

private:
    void splitParagraph(std::string_view text, const std::function<void(std::string_view)>& visit) {
        std::string_view open;
        breaks_.split(text, [&](std::string_view next) {
            if (!open.empty() && !(settings_.tidy && cutsName(open, next))) visit(std::exchange(open, {}));
            open = open.empty() ? next : std::string_view(open.begin(), next.end());
        });
        if (!open.empty()) visit(open);
    }

    const TextSettings& settings_;
    const SentenceVisitor& visitor_;
    UnicodeBreaks breaks_{UnicodeBreaks::Unit::Sentence};
    Lines paragraph_;
};

}  // namespace

size_t splitSentences(std::string_view text, const TextSettings& settings, const SentenceVisitor& visitor) {
    Splitter splitter(settings, visitor);
    size_t tags = 0;
    while (!text.empty()) {
        const std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(text.size(), line.size() + 1));
        const std::string_view content = trimmed(line);
        if (isDocTag(content)) {
            splitter.endParagraph(true);
            ++tags;
        } else if (content.empty()) {
            splitter.endParagraph(line == fileBreak);
        } else {
            if (isHeading(content)) splitter.endParagraph(true);
            splitter.addLine(line);
        }
    }
    splitter.endParagraph(true);
    return tags;
}

}  // namespace lexiscope
