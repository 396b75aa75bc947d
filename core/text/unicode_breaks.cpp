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
    // A fixed locale, so that the tokens do not depend on the user's language.
    iterator_.reset(ubrk_open(unit == Unit::Word ? UBRK_WORD : UBRK_SENTENCE, "en", nullptr, 0, &status));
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

}  // namespace lexiscope
