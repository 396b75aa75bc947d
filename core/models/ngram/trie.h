#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/formats/safetensors.h"
#include "core/text/lexicon.h"

namespace lexiscope::ngram {

/// An n-gram's index among the n-grams of its length. The empty n-gram is 0, and a unigram's index is its word id.
using Node = uint32_t;

/// Returns the name of a tensor about the n-grams of one length, such as "2-grams.counts".
std::string tensorName(size_t length, std::string_view what);

/// A trie of n-grams in sorted arrays. The n-grams that share a history are adjacent and sorted by their last word.
class Trie {
public:
    struct Range {
        Node begin = 0;
        Node end = 0;
    };

    explicit Trie(Tensors tensors);

    size_t order() const { return levels_.size(); }
    size_t size(size_t length) const { return length == 0 ? 1 : levels_[length - 1].words.size(); }
    /// Returns the n-grams that extend `history`, which has `length` words, by one word.
    Range continuations(size_t length, Node history) const {
        return {levels_[length].starts[history], levels_[length].starts[history + 1]};
    }
    std::span<const WordId> words(size_t length, Range range) const {
        return levels_[length - 1].words.subspan(range.begin, range.end - range.begin);
    }
    std::optional<Node> extend(size_t length, Node history, WordId word) const;
    std::optional<Node> find(std::span<const WordId> words) const;

    /// Returns the tensor `what`, which has one value for each n-gram of this length.
    template <typename T>
    std::span<const T> values(size_t length, std::string_view what) const {
        const auto found = tensorNamed(tensors_, tensorName(length, what), 1).values<T>();
        if (found.size() != size(length)) throw Error("The stored n-grams are damaged.");
        return found;
    }

    /// Returns the words of all n-grams of one length, (n-grams, length). `shorter` is the result for length − 1.
    std::vector<WordId> spellOut(size_t length, const std::vector<WordId>& shorter) const;

private:
    struct Level {
        std::span<const uint32_t> starts;  ///< The first continuation of each history, and then the end.
        std::span<const WordId> words;
    };
    Tensors tensors_;
    std::vector<Level> levels_;
};

/// Returns the last order − 1 tokens of a sentence, preceded by <s> if the sentence is shorter and the lexicon has it.
std::vector<WordId> usedHistory(const Lexicon& lexicon, size_t order, std::span<const WordId> sentence);

std::string spell(const Lexicon& lexicon, std::span<const WordId> tokens);

}  // namespace lexiscope::ngram
