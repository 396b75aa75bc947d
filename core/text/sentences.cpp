#include "core/text/sentences.h"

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

/// WikiText's " = Title = "; deeper headings repeat the sign.
bool isHeading(std::string_view line) {
    return line.starts_with("= ") && line.ends_with(" =") && !line.starts_with("= =");
}

/// Wrapped prose has short lines and sentences that run across them. A list of sentences or paragraphs does not.
bool isHardWrapped(const Lines& lines) {
    constexpr size_t widestWrap = 160;
    if (!std::ranges::all_of(lines, [](auto line) { return characterCount(line) <= widestWrap; })) return false;
    return std::ranges::any_of(lines, endsSentence) && !std::ranges::all_of(lines, endsSentence);
}

class Splitter {
public:
    Splitter(const TextSettings& settings, const SentenceVisitor& visitor) : settings_(settings), visitor_(visitor) {}

    void addLine(std::string_view line) {
        if (!settings_.linesAreSentences && settings_.documents != TextSettings::Documents::Line) {
            paragraph_.push_back(line);
            return;
        }
        if (settings_.linesAreSentences) {
            visitor_.onSentence(line);
        } else {
            breaks_.split(line, visitor_.onSentence);
        }
        if (settings_.documents == TextSettings::Documents::Line) visitor_.onDocumentEnd();
    }

    void endParagraph(bool endsDocument) {
        if (paragraph_.size() > 1 && isHardWrapped(paragraph_)) {
            const std::string_view whole(paragraph_.front().begin(), paragraph_.back().end());
            std::string joined(whole);
            std::ranges::replace(joined, '\n', ' ');
            breaks_.split(joined, [&](std::string_view sentence) {
                visitor_.onSentence(whole.substr(sentence.data() - joined.data(), sentence.size()));
            });
        } else {
            for (const std::string_view line : paragraph_) breaks_.split(line, visitor_.onSentence);
        }
        paragraph_.clear();
        if (endsDocument || settings_.documents == TextSettings::Documents::Paragraph) visitor_.onDocumentEnd();
    }

private:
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
