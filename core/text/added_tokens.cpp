#include "core/text/added_tokens.h"

#include "core/base/strings.h"

namespace lexiscope {
namespace {

size_t spaceAtStart(std::string_view text) {
    const QString start = wholeQString(text.substr(0, 1024));
    const auto word = std::ranges::find_if_not(start, [](QChar each) { return each.isSpace(); });
    return start.first(word - start.begin()).toUtf8().size();
}

std::string_view withoutSpaceAtEnd(std::string_view text) {
    QString rest = wholeQString(text);
    while (!rest.isEmpty() && rest.back().isSpace()) rest.chop(1);
    return text.substr(0, rest.toUtf8().size());
}

}  // namespace

void AddedTokens::add(const PieceRules::Added& token, WordId id) {
    if (token.text.empty()) return;
    auto& alike = tokens_[static_cast<uint8_t>(token.text[0])];
    const auto shorter = std::ranges::upper_bound(alike, token.text.size(), std::greater(),
                                                  [](const auto& each) { return each.first.text.size(); });
    alike.emplace(shorter, token, id);
}

void AddedTokens::split(std::string_view text,
                        const std::function<void(std::string_view, std::optional<WordId>)>& visit) const {
    size_t begin = 0;
    for (size_t offset = 0; offset < text.size();) {
        const auto& alike = tokens_[static_cast<uint8_t>(text[offset])];
        const auto found = std::ranges::find_if(
            alike, [&](const auto& each) { return text.substr(offset).starts_with(each.first.text); });
        if (found == alike.end()) {
            ++offset;
            continue;
        }
        const auto& [token, id] = *found;
        std::string_view before = text.substr(begin, offset - begin);
        if (token.takesSpaceBefore) before = withoutSpaceAtEnd(before);
        if (!before.empty()) visit(before, std::nullopt);
        visit(text.substr(offset, token.text.size()), id);
        offset += token.text.size();
        begin = offset += token.takesSpaceAfter ? spaceAtStart(text.substr(offset)) : 0;
    }
    if (begin < text.size()) visit(text.substr(begin), std::nullopt);
}

}  // namespace lexiscope
