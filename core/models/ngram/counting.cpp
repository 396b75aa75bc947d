#include "core/models/ngram/counting.h"

#include <algorithm>
#include <numeric>

#include "core/base/threads.h"

namespace lexiscope::ngram {
namespace {

constexpr WordId boundary = UINT32_MAX;

/// Returns the tokens with <s> before each sentence, and between sentences a `boundary` that no n-gram crosses.
std::vector<WordId> withBoundaries(const Lexicon& lexicon, const LmText& text) {
    std::vector<WordId> tokens{boundary};
    tokens.reserve(text.tokens.size() + 2 * text.sentenceEnds.size() + 1);
    uint32_t begin = 0;
    for (const uint32_t end : text.sentenceEnds) {
        if (lexicon.hasBos()) tokens.push_back(lexicon.start());
        tokens.insert(tokens.end(), text.tokens.begin() + std::exchange(begin, end), text.tokens.begin() + end);
        tokens.push_back(boundary);
    }
    return tokens;
}

/// Every occurrence of the n-grams of one length, grouped by n-gram in the order of the trie.
struct Occurrences {
    std::vector<uint32_t> positions;  ///< The position at which each occurrence starts.
    std::vector<uint32_t> bounds;     ///< The group of node i is [bounds[i], bounds[i + 1]).
};

Occurrences unigramsOf(const std::vector<WordId>& tokens, size_t symbols) {
    Occurrences result{{}, std::vector<uint32_t>(symbols + 1)};
    for (const WordId token : tokens) {
        if (token != boundary) ++result.bounds[token + 1];
    }
    std::partial_sum(result.bounds.begin(), result.bounds.end(), result.bounds.begin());
    result.positions.resize(result.bounds.back());
    std::vector<uint32_t> next = result.bounds;
    for (uint32_t position = 0; position < tokens.size(); ++position) {
        if (tokens[position] != boundary) result.positions[next[tokens[position]]++] = position;
    }
    return result;
}

/// Returns the most groups that `keys` can split into: one for each history, and one more at each change of word.
size_t mostGroups(const std::vector<uint64_t>& keys, size_t histories) {
    size_t groups = histories;
    for (size_t i = 1; i < keys.size(); ++i) groups += keys[i] >> 32 != keys[i - 1] >> 32 ? 1 : 0;
    return std::min(groups, keys.size());
}

/// Sorts each group by the word that follows, which splits it into the groups of the next length. `keys` is working
/// space, which the caller keeps because fresh pages are slow to get, above all on Windows.
Occurrences lengthen(const Occurrences& shorter, const std::vector<WordId>& tokens, size_t length,
                     std::vector<uint64_t>& keys, Tensors& tensors) {
    const size_t histories = shorter.bounds.size() - 1;
    keys.resize(shorter.positions.size());  // the next word, then the position
    parallelFor(histories, std::max<size_t>(1, histories / 2000), [&](size_t begin, size_t end) {
        for (size_t i = shorter.bounds[begin]; i < shorter.bounds[end]; ++i) {
            keys[i] = uint64_t{tokens[shorter.positions[i] + length - 1]} << 32 | shorter.positions[i];
        }
        for (size_t node = begin; node < end; ++node)
            std::sort(keys.begin() + shorter.bounds[node], keys.begin() + shorter.bounds[node + 1]);
    });

    Occurrences result;
    result.positions.reserve(keys.size());
    std::vector<uint32_t> starts{0};
    starts.reserve(histories + 1);
    std::vector<WordId> words;
    words.reserve(mostGroups(keys, histories));
    result.bounds.reserve(words.capacity() + 1);
    for (size_t node = 0; node < histories; ++node) {
        WordId previous = boundary;
        for (size_t i = shorter.bounds[node]; i < shorter.bounds[node + 1] && keys[i] >> 32 != boundary; ++i) {
            const auto word = static_cast<WordId>(keys[i] >> 32);
            if (std::exchange(previous, word) != word) {
                words.push_back(word);
                result.bounds.push_back(result.positions.size());
            }
            result.positions.push_back(static_cast<uint32_t>(keys[i]));
        }
        starts.push_back(words.size());
    }
    result.bounds.push_back(result.positions.size());
    tensors[tensorName(length, "starts")] = Tensor::of(std::move(starts));
    tensors[tensorName(length, "words")] = Tensor::of(std::move(words));
    return result;
}

/// Returns Kneser-Ney's continuation counts. Without <s>, the start of a sentence counts as one preceding word.
std::vector<uint32_t> adjustedCounts(const Occurrences& found, const std::vector<WordId>& tokens, WordId start) {
    std::vector<uint32_t> adjusted(found.bounds.size() - 1);
    std::vector<Node> lastSeenBefore(start + 2, UINT32_MAX);
    for (Node node = 0; node < adjusted.size(); ++node) {
        for (size_t i = found.bounds[node]; i < found.bounds[node + 1]; ++i) {
            const uint32_t position = found.positions[i];
            const bool isNew = std::exchange(lastSeenBefore[std::min(tokens[position - 1], start + 1)], node) != node;
            adjusted[node] += isNew || tokens[position] == start ? 1 : 0;
        }
    }
    return adjusted;
}

}  // namespace

Tensors countNgrams(const Lexicon& lexicon, const LmText& text, size_t order, const Progress& progress) {
    const std::vector<WordId> tokens = withBoundaries(lexicon, text);
    const WordId symbols = lexicon.start() + 1;
    std::vector<WordId> everyWord(symbols);
    std::iota(everyWord.begin(), everyWord.end(), 0);
    Tensors tensors{{tensorName(1, "starts"), Tensor::of(std::vector<uint32_t>{0, symbols})},
                    {tensorName(1, "words"), Tensor::of(std::move(everyWord))}};

    Occurrences found = unigramsOf(tokens, symbols);
    std::vector<uint64_t> keys;
    for (size_t length = 1; length <= order; ++length) {
        progress.step("Counting", static_cast<double>(length - 1) / static_cast<double>(order));
        if (length > 1) found = lengthen(found, tokens, length, keys, tensors);
        const auto store = [&](const char* what, std::vector<uint32_t> values) {
            if (length == 1) values[lexicon.start()] = 0;  // <s> is a history, never a prediction
            tensors[tensorName(length, what)] = Tensor::of(std::move(values));
        };
        std::vector<uint32_t> counts(found.bounds.size() - 1);
        for (size_t node = 0; node < counts.size(); ++node) counts[node] = found.bounds[node + 1] - found.bounds[node];
        store("counts", std::move(counts));
        if (length < order) store("adjusted", adjustedCounts(found, tokens, lexicon.start()));
    }
    return tensors;
}

}  // namespace lexiscope::ngram
