#include "core/text/unicode_breaks.h"

#include <unicode/ubrk.h>
#include <unicode/uchar.h>
#include <unicode/utext.h>
#include <unicode/utf8.h>

#include <algorithm>

#include "core/base/error.h"

namespace lexiscope {
namespace {

void checkIcu(UErrorCode status) {
    if (U_FAILURE(status)) throw Error("The text cannot be split into words: {}.", u_errorName(status));
}

template <typename Predicate>
bool anyCharacter(std::string_view text, Predicate predicate) {
    for (size_t i = 0; i < text.size();) {
        UChar32 character = 0;
        U8_NEXT_OR_FFFD(text.data(), i, text.size(), character);
        if (predicate(character)) return true;
    }
    return false;
}

}  // namespace

UnicodeBreaks::UnicodeBreaks(Unit unit) : iterator_(nullptr, ubrk_close) {
    UErrorCode status = U_ZERO_ERROR;
    const auto type = unit == Unit::Word ? UBRK_WORD : unit == Unit::Sentence ? UBRK_SENTENCE : UBRK_CHARACTER;
    // A fixed locale, so that the tokens do not depend on the user's language.
    iterator_.reset(ubrk_open(type, "en", nullptr, 0, &status));
    checkIcu(status);
}

void UnicodeBreaks::split(std::string_view text, const std::function<void(std::string_view)>& visit) {
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUTextPointer source(
        utext_openUTF8(nullptr, text.data(), static_cast<int64_t>(text.size()), &status));
    ubrk_setUText(iterator_.get(), source.getAlias(), &status);
    checkIcu(status);
    for (int32_t begin = 0, end = 0; (end = ubrk_next(iterator_.get())) != UBRK_DONE; begin = end) {
        visit(text.substr(begin, end - begin));
    }
}

bool hasWordCharacter(std::string_view text) {
    return anyCharacter(text, [](UChar32 character) {
        return (U_GET_GC_MASK(character) & (U_GC_L_MASK | U_GC_N_MASK)) != 0 || character == 0xFE0F ||
               u_hasBinaryProperty(character, UCHAR_EMOJI_PRESENTATION) != 0;
    });
}

bool hasVisibleCharacter(std::string_view text) {
    return anyCharacter(text, [](UChar32 character) {
        return (U_GET_GC_MASK(character) & (U_GC_Z_MASK | U_GC_CC_MASK | U_GC_CF_MASK)) == 0;
    });
}

bool endsSentence(std::string_view text) {
    bool ended = false;
    anyCharacter(text, [&](UChar32 character) {
        const bool terminal = u_hasBinaryProperty(character, UCHAR_S_TERM) != 0;
        if (terminal || u_isalnum(character) != 0) ended = terminal;
        return false;
    });
    return ended;
}

size_t characterCount(std::string_view text) {
    return text.size() - std::ranges::count_if(text, continuesCharacter);
}

std::string_view firstCharacters(std::string_view text, size_t count) {
    size_t end = 0;
    for (; count > 0 && end < text.size(); --count) {
        for (++end; end < text.size() && continuesCharacter(text[end]);) ++end;
    }
    return text.substr(0, end);
}

bool joinsIntoWord(std::string_view before, std::string_view after) {
    const auto inSpacedWord = [](UChar32 character) {
        const int32_t breaking = u_getIntPropertyValue(character, UCHAR_LINE_BREAK);
        return (U_GET_GC_MASK(character) & (U_GC_L_MASK | U_GC_N_MASK | U_GC_M_MASK)) != 0 &&
               breaking != U_LB_IDEOGRAPHIC && breaking != U_LB_COMPLEX_CONTEXT;
    };
    size_t last = before.empty() ? 0 : before.size() - 1;
    while (last > 0 && continuesCharacter(before[last])) --last;
    return anyCharacter(before.substr(last), inSpacedWord) && anyCharacter(firstCharacters(after, 1), inSpacedWord);
}

}  // namespace lexiscope
