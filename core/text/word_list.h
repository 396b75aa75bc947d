#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lexiscope {

using WordId = uint32_t;

/// Distinct strings, numbered in the order they were added, and packed together so that millions stay cheap.
class WordList {
public:
    /// The word's number; it is `size() - 1` if the word is new.
    WordId add(std::string_view word);
    std::optional<WordId> find(std::string_view word) const;

    size_t size() const { return offsets_.size() - 1; }
    std::string_view operator[](size_t id) const {
        return {letters_.data() + offsets_[id], offsets_[id + 1] - offsets_[id]};
    }

private:
    size_t slotOf(std::string_view word) const;

    static constexpr WordId vacant = UINT32_MAX;
    std::string letters_;
    std::vector<size_t> offsets_{0};
    std::vector<WordId> slots_ = std::vector<WordId>(16, vacant);
};

/// Words with their counts, most frequent first. Imported vectors come without counts.
struct Vocabulary {
    WordList words;
    std::vector<uint64_t> counts;

    size_t size() const { return words.size(); }
    /// The words seen at least `minCount` times; of those, the first `maxSize` unless that is 0.
    Vocabulary frequent(uint64_t minCount, size_t maxSize) const;
};

/// A word to show before the user has typed one: neither commonplace nor rare. The vocabulary must not be empty.
WordId exampleWord(const Vocabulary& vocabulary);

}  // namespace lexiscope
