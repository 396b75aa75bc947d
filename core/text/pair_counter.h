#pragma once

#include <queue>
#include <unordered_map>

#include "core/text/word_list.h"

namespace lexiscope {

/// Counts pairs of neighbouring pieces. A merge visits only the positions of its own pair, however long their words
/// are.
class PairCounter {
public:
    using Pair = std::pair<WordId, WordId>;

    /// A merge drops the first `markLength` bytes of its right piece.
    PairCounter(WordList first, const std::vector<std::vector<WordId>>& spellings, const std::vector<uint64_t>& counts,
                size_t markLength = 0);

    /// Merges the most frequent pair, if one occurs twice. Of equals, that of the oldest pieces wins.
    std::optional<Pair> mergeBest();

    WordList pieces;

private:
    static constexpr uint32_t none = UINT32_MAX;
    /// A piece of a word, linked to its neighbours. One that a merge has absorbed has no next.
    struct Link {
        WordId piece;
        uint32_t previous;
        uint32_t next;
        uint32_t wordCount;
    };
    struct Uses {
        int64_t count = 0;
        bool fresh = false;               ///< Whether its count has risen since it was last offered.
        std::vector<uint32_t> positions;  ///< Of its left piece. It may have left some of them since.
    };
    using Offer = std::pair<int64_t, uint64_t>;

    /// Of the pair that starts at a position, or UINT64_MAX if none does.
    uint64_t keyAt(uint32_t position) const;
    /// Adds that pair to the counts, or with a sign of -1 takes it away.
    void count(uint32_t position, int sign);
    void join(uint32_t position, WordId made);
    void offerNewPairs();

    std::vector<Link> links_;
    size_t markLength_;
    std::unordered_map<uint64_t, Uses> pairs_;
    std::vector<uint64_t> fresh_;
    std::priority_queue<Offer, std::vector<Offer>, std::greater<>> queue_;
};

}  // namespace lexiscope
