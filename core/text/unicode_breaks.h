#pragma once

#include <functional>
#include <memory>
#include <string_view>

struct UBreakIterator;

namespace lexiscope {

/// Splits UTF-8 at Unicode word, sentence or grapheme boundaries (UAX #29, with ICU's dictionaries for unspaced
/// scripts).
class UnicodeBreaks {
public:
    enum class Unit { Word, Sentence, Grapheme };
    explicit UnicodeBreaks(Unit unit);

    /// Calls `visit` with each segment in turn. The segments cover the text, spaces included.
    void split(std::string_view text, const std::function<void(std::string_view)>& visit);

private:
    std::unique_ptr<UBreakIterator, void (*)(UBreakIterator*)> iterator_;
};

/// Whether text has a letter, digit or emoji, and so is not mere punctuation.
bool hasWordCharacter(std::string_view text);
/// Whether text has anything but spaces, control characters and format characters.
bool hasVisibleCharacter(std::string_view text);

/// Whether text ends in a full stop or the like, before any closing quotes and brackets.
bool endsSentence(std::string_view text);
size_t characterCount(std::string_view text);
/// Returns the first `count` code points of a text, or the whole text if it has fewer.
std::string_view firstCharacters(std::string_view text, size_t count);
/// Whether `before` ends and `after` begins with a letter, digit or mark of a script that puts spaces between words.
bool joinsIntoWord(std::string_view before, std::string_view after);

inline bool continuesCharacter(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0) == 0x80;
}

}  // namespace lexiscope
