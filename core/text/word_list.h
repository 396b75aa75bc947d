#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lexiscope {

using WordId = uint32_t;

/// A set of strings with ids in order of insertion. The strings share one buffer, so millions take little memory.
class WordList {
public:
    /// Returns the word's id, adding the word at the end if it is new.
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
    /// Adds to a word's count, appending the word if it is new, and returns its id.
    WordId add(std::string_view word, uint64_t count);
    /// Returns the words seen at least `minCount` times, at most `maxSize` of them; 0 means no limit.
    Vocabulary frequent(uint64_t minCount, size_t maxSize) const;
};

/// Picks a word of medium frequency to show before the user has typed one. The vocabulary must not be empty.
WordId exampleWord(const Vocabulary& vocabulary);

}  // namespace lexiscope
