#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/formats/safetensors.h"
#include "core/text/lexicon.h"

namespace lexiscope::ngram {

/// An n-gram's place among those of its length. The empty n-gram is 0, and a unigram is its word.
using Node = uint32_t;

/// The name under which something about the n-grams of one length is stored.
std::string tensorName(size_t length, std::string_view what);

/// N-grams as a tree of sorted arrays: those that continue one history lie side by side, in the order of their last
/// word.
class Trie {
public:
    struct Range {
        Node begin = 0;
        Node end = 0;
    };

    explicit Trie(Tensors tensors);

    size_t order() const { return levels_.size(); }
    size_t size(size_t length) const { return length == 0 ? 1 : levels_[length - 1].words.size(); }
    /// The n-grams one word longer that continue this one.
    Range continuations(size_t length, Node history) const {
        return {levels_[length].starts[history], levels_[length].starts[history + 1]};
    }
    std::span<const WordId> words(size_t length, Range range) const {
        return levels_[length - 1].words.subspan(range.begin, range.end - range.begin);
    }
    std::optional<Node> extend(size_t length, Node history, WordId word) const;
    std::optional<Node> find(std::span<const WordId> words) const;

    /// One stored value for each n-gram of that length.
    template <typename T>
    std::span<const T> values(size_t length, std::string_view what) const {
        const auto found = tensorNamed(tensors_, tensorName(length, what), 1).values<T>();
        if (found.size() != size(length)) throw Error("The stored n-grams are damaged.");
        return found;
    }

    /// The words of every n-gram of a length, in the order of their nodes, from those of the length before.
    std::vector<WordId> spellOut(size_t length, const std::vector<WordId>& shorter) const;

private:
    struct Level {
        std::span<const uint32_t> starts;  ///< For each shorter n-gram, and one more.
        std::span<const WordId> words;
    };
    Tensors tensors_;
    std::vector<Level> levels_;
};

/// The last tokens of a sentence that a model of this order uses, with the start mark if they reach it.
std::vector<WordId> usedHistory(const Lexicon& lexicon, size_t order, std::span<const WordId> sentence);

std::string spell(const Lexicon& lexicon, std::span<const WordId> tokens);

}  // namespace lexiscope::ngram
