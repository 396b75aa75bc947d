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
    std::vector<WordId> drafted(std::min(most, 2 * matched));
    for (size_t i = 0; i < drafted.size(); ++i) drafted[i] = tokens[tokens.size() - distance + i % distance];
    return drafted;
}

Drafter draftWith(const CausalLm& draft, const Lexicon& lexicon) {
    const Lexicon& own = draft.lexicon();
    if (own.fingerprint() != lexicon.fingerprint()) {
        throw Error(
            "The draft model has other tokens than the model ({} against {}). Train it on the same text with the same "
            "tokeniser.",
            own.describe(), lexicon.describe());
    }
    const auto renumber = [](WordId token, const Lexicon& from, const Lexicon& to) {
        return token < from.size() ? to.vocabulary().words.find(from.name(token)).value_or(token) : token;
    };
    return [&draft, &lexicon, renumber, verify = draft.draftVerifier()](const LmText& text, size_t most) {
        LmText grown = text;
        for (WordId& token : grown.tokens) token = renumber(token, lexicon, draft.lexicon());
        const CausalLm::IncrementalDecoder next = draft.incrementalDecoder();
        std::vector<WordId> drafted;
        while (drafted.size() < most) {
            const std::vector<double> distribution = verify ? std::vector<double>() : next(grown);
            const WordId token =
                verify ? verify(grown, {}).front() : std::ranges::max_element(distribution) - distribution.begin();
            appendToken(draft.lexicon(), token, grown);
            drafted.push_back(renumber(token, draft.lexicon(), lexicon));
        }
        return drafted;
    };
}

Generation generateBlockwise(const CausalLm& model, const Drafter& drafter, std::string_view prompt,
                             const Settings& settings, const Progress& progress) {
    const CausalLm::DraftVerifier verify = model.draftVerifier();
    if (!verify) throw Error("Blockwise decoding needs a GPT, which can check many tokens in one pass.");
    Continuation line(model.lexicon(), prompt);
    for (const size_t wanted = settings.count("tokens"); line.added() < wanted;) {
        progress.step("Generating", static_cast<double>(line.added()) / static_cast<double>(wanted));
        const std::vector<WordId> drafted =
            drafter(line.text(), std::min(settings.count("block"), wanted - line.added() - 1));
        const std::vector<WordId> own = verify(line.text(), drafted);
        line.beginPass();
        size_t accepted = 0;
        for (; accepted + 1 < own.size() && drafted[accepted] == own[accepted]; ++accepted)
            line.add(own[accepted], DecodingPass::Status::Accepted);
        line.add(own[accepted]);
        for (size_t i = accepted; i + 1 < own.size(); ++i) line.reject(drafted[i]);
    }
    return std::move(line).finish();
}

}  // namespace lexiscope
