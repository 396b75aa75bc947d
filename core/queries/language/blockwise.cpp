#include "core/queries/language/blockwise.h"

#include <algorithm>

namespace lexiscope {

std::vector<WordId> draftFromRepeats(const LmText& text, size_t most) {
    constexpr size_t longestMatch = 16;
    constexpr size_t farthest = 4096;
    const auto tokens = std::span(text.tokens).last(std::min(farthest, text.tokens.size()));
    size_t matched = 0;
    size_t distance = 0;
    for (size_t back = 1; back < tokens.size() && matched < longestMatch; ++back) {
        const auto earlier = tokens.first(tokens.size() - back);
        const auto recent = earlier.last(std::min(longestMatch, earlier.size()));
        const size_t length = std::mismatch(recent.rbegin(), recent.rend(), tokens.rbegin()).first - recent.rbegin();
        if (length <= matched) continue;
        matched = length;
        distance = back;
    }
    std::vector<WordId> guesses(std::min(most, 2 * matched));
    for (size_t i = 0; i < guesses.size(); ++i) guesses[i] = tokens[tokens.size() - distance + i % distance];
    return guesses;
}

Drafter draftWith(const CausalLm& draft, const Lexicon& lexicon) {
    const Lexicon& own = draft.lexicon();
    if (own.fingerprint() != lexicon.fingerprint()) {
        throw Error(
            "The guesser has other tokens than the model ({} against {}). Train it on the same text with the same "
            "tokeniser.",
            own.describe(), lexicon.describe());
    }
    const auto renumber = [](WordId token, const Lexicon& from, const Lexicon& to) {
        return token < from.size() ? to.vocabulary().words.find(from.name(token)).value_or(token) : token;
    };
    return [&draft, &lexicon, renumber, check = draft.draftVerifier()](const LmText& text, size_t most) {
        LmText grown = text;
        for (WordId& token : grown.tokens) token = renumber(token, lexicon, draft.lexicon());
        const CausalLm::IncrementalDecoder next = draft.incrementalDecoder();
        std::vector<WordId> guesses;
        while (guesses.size() < most) {
            const std::vector<double> distribution = check ? std::vector<double>() : next(grown);
            const WordId token =
                check ? check(grown, {}).front() : std::ranges::max_element(distribution) - distribution.begin();
            appendToken(draft.lexicon(), token, grown);
            guesses.push_back(renumber(token, draft.lexicon(), lexicon));
        }
        return guesses;
    };
}

Generation generateBlockwise(const CausalLm& model, const Drafter& guess, std::string_view prompt,
                             const Settings& settings, const Progress& progress) {
    const CausalLm::DraftVerifier check = model.draftVerifier();
    if (!check) throw Error("Blockwise decoding needs a GPT, which can check many tokens in one pass.");
    Continuation line(model.lexicon(), prompt);
    for (const size_t wanted = settings.count("tokens"); line.added() < wanted;) {
        progress.step("Generating", static_cast<double>(line.added()) / static_cast<double>(wanted));
        const std::vector<WordId> guesses =
            guess(line.text(), std::min(settings.count("block"), wanted - line.added() - 1));
        const std::vector<WordId> own = check(line.text(), guesses);
        line.beginPass();
        size_t agreed = 0;
        for (; agreed + 1 < own.size() && guesses[agreed] == own[agreed]; ++agreed)
            line.add(own[agreed], DecodingPass::Status::Accepted);
        line.add(own[agreed]);
        for (size_t i = agreed; i + 1 < own.size(); ++i) line.reject(guesses[i]);
    }
    return std::move(line).finish();
}

}  // namespace lexiscope
