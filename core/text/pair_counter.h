#pragma once

#include <queue>
#include <unordered_map>

#include "core/text/word_list.h"

namespace lexiscope {

/// Counts pairs of adjacent tokens while merges are learned. A merge visits only the positions of its own pair.
class PairCounter {
public:
    using Pair = std::pair<WordId, WordId>;

    /// A merge drops the first `prefixLength` bytes of its right token, such as WordPiece's "##".
    PairCounter(WordList first, const std::vector<std::vector<WordId>>& spellings, const std::vector<uint64_t>& counts,
                size_t prefixLength = 0);

    /// Merges the most frequent pair, if any occurs twice. Ties go to the pair with the lowest ids.
    std::optional<Pair> mergeBest();

    WordList pieces;

private:
    static constexpr uint32_t none = UINT32_MAX;
    /// A subword token in a doubly linked list of its word. A token that a merge has absorbed has no next.
    struct Link {
        WordId piece;
        uint32_t previous;
        uint32_t next;
        uint32_t wordCount;
    };
    struct Uses {
        int64_t count = 0;
        bool fresh = false;               ///< Whether the count has risen since the pair was last queued.
        std::vector<uint32_t> positions;  ///< The positions of the left token; some may be out of date.
    };
    using QueueEntry = std::pair<int64_t, uint64_t>;

    /// Returns the key of the pair that starts at a position, or UINT64_MAX if none does.
    uint64_t keyAt(uint32_t position) const;
    /// Adds the pair at a position to the counts, or subtracts it if `sign` is -1.
    void count(uint32_t position, int sign);
    void join(uint32_t position, WordId made);
    void queueNewPairs();

    std::vector<Link> links_;
    size_t prefixLength_;
    std::unordered_map<uint64_t, Uses> pairs_;
    std::vector<uint64_t> fresh_;
    std::priority_queue<QueueEntry, std::vector<QueueEntry>, std::greater<>> queue_;
};

}  // namespace lexiscope
