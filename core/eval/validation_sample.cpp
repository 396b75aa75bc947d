#include "core/eval/validation_sample.h"

#include <algorithm>

#include "core/base/random.h"

namespace lexiscope {
namespace {

/// Returns, for each type, how many of its characters are not spaces.
std::vector<size_t> inkOfTypes(const Vocabulary& types) {
    std::vector<size_t> ink(types.size());
    for (size_t type = 0; type < ink.size(); ++type) {
        ink[type] =
            std::ranges::count_if(types.words[type], [](uint8_t byte) { return byte > ' ' && (byte & 0xC0) != 0x80; });
    }
    return ink;
}

/// Appends the tokens in [begin, end). A passage that stops within a sentence gets no sentence end there.
void appendPassage(const TokenizedText& text, size_t begin, size_t end, TokenizedText& sample) {
    const auto& ends = text.sentenceEnds;
    for (auto each = std::ranges::upper_bound(ends, begin); each != ends.end() && *each <= end; ++each)
        sample.sentenceEnds.push_back(sample.tokens.size() + *each - begin);
    sample.tokens.insert(sample.tokens.end(), text.tokens.data() + begin, text.tokens.data() + end);
}

}  // namespace

std::optional<TokenizedText> validationSample(const TokenizedText& text, const TextSettings& settings) {
    constexpr size_t passages = 32;
    const std::vector<size_t> ink = inkOfTypes(text.types);
    size_t total = 0;
    for (const WordId token : text.tokens) total += ink[token];
    const size_t characters = std::clamp<size_t>(total / 20, settings.keepsSpaces() ? 4096 : 32768, 262144);
    if (total <= 4 * characters) return std::nullopt;

    size_t position = 0;
    size_t read = 0;
    const auto tokenAt = [&](size_t character) {
        while (read < character) read += ink[text.tokens[position++]];
        return position;
    };
    // Each of the equal parts of the text gives one passage, which starts in the first half of the part.
    const size_t part = total / passages;
    Random random(stableHash("validation sample"));
    TokenizedText sample;
    size_t taken = 0;
    for (size_t i = 0; i < passages; ++i) {
        const size_t start = i * part + random.below(part / 2);
        const size_t begin = tokenAt(start);
        const size_t end = tokenAt(start + characters / passages);
        // An edge moves on to the next end of a sentence, unless that is further off than the passage is long.
        const auto aligned = [&](size_t edge) {
            const size_t next = *std::ranges::lower_bound(text.sentenceEnds, edge);
            return next - edge < end - begin ? next : edge;
        };
        const size_t first = std::max(taken, aligned(begin));
        taken = std::max(first, aligned(end));
        appendPassage(text, first, taken, sample);
    }
    if (sample.tokens.empty()) return std::nullopt;
    if (sample.sentenceEnds.empty() || sample.sentenceEnds.back() < sample.tokens.size())
        sample.sentenceEnds.push_back(sample.tokens.size());
    sample.documentEnds.push_back(sample.sentenceEnds.size());
    sample.numberByCount(text.types.words);
    return sample;
}

}  // namespace lexiscope
