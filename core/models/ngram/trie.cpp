#include "core/models/ngram/trie.h"

#include <algorithm>

namespace lexiscope::ngram {

std::string tensorName(size_t length, std::string_view what) {
    return fmt::format("{}-grams.{}", length, what);
}

Trie::Trie(Tensors tensors) : tensors_(std::move(tensors)) {
    for (size_t length = 1; tensors_.contains(tensorName(length, "words")); ++length) {
        const Level level{tensorNamed(tensors_, tensorName(length, "starts"), 1).values<uint32_t>(),
                          tensorNamed(tensors_, tensorName(length, "words"), 1).values<WordId>()};
        const size_t symbols = length == 1 ? level.words.size() : size(1);
        if (level.starts.size() != size(length - 1) + 1 || level.starts.back() != level.words.size() ||
            level.starts.front() != 0 || !std::ranges::is_sorted(level.starts) ||
            (!level.words.empty() && std::ranges::max(level.words) >= symbols))
            throw Error("The stored n-grams are damaged.");
        levels_.push_back(level);
    }
}

std::optional<Node> Trie::extend(size_t length, Node history, WordId word) const {
    if (length == 0) return word < size(1) ? std::optional(word) : std::nullopt;
    const Range range = continuations(length, history);
    const std::span<const WordId> options = words(length + 1, range);
    const auto found = std::ranges::lower_bound(options, word);
    return found != options.end() && *found == word ? std::optional<Node>(range.begin + (found - options.begin()))
                                                    : std::nullopt;
}

std::optional<Node> Trie::find(std::span<const WordId> words) const {
    std::optional<Node> node = 0;
    for (size_t length = 0; node && length < words.size(); ++length) node = extend(length, *node, words[length]);
    return node;
}

std::vector<WordId> Trie::spellOut(size_t length, const std::vector<WordId>& shorter) const {
    std::vector<WordId> spelled;
    spelled.reserve(size(length) * length);
    for (Node history = 0; history < size(length - 1); ++history) {
        const auto prefix = std::span(shorter).subspan(history * (length - 1), length - 1);
        for (const WordId word : words(length, continuations(length - 1, history))) {
            spelled.insert(spelled.end(), prefix.begin(), prefix.end());
            spelled.push_back(word);
        }
    }
    return spelled;
}

std::vector<WordId> usedHistory(const Lexicon& lexicon, size_t order, std::span<const WordId> sentence) {
    const size_t wanted = std::max<size_t>(order, 1) - 1;
    const auto recent = sentence.last(std::min(wanted, sentence.size()));
    std::vector<WordId> history(recent.size() < wanted && lexicon.hasBos() ? 1 : 0, lexicon.start());
    history.insert(history.end(), recent.begin(), recent.end());
    return history;
}

std::string spell(const Lexicon& lexicon, std::span<const WordId> tokens) {
    std::string text;
    for (const WordId token : tokens) text.append(text.empty() ? "" : " ").append(lexicon.name(token));
    return text;
}

}  // namespace lexiscope::ngram
