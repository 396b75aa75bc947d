#include "core/text/pair_counter.h"

#include <algorithm>
#include <utility>

namespace lexiscope {

PairCounter::PairCounter(WordList first, const std::vector<std::vector<WordId>>& spellings,
                         const std::vector<uint64_t>& counts, size_t prefixLength)
    : pieces(std::move(first)), prefixLength_(prefixLength) {
    for (size_t word = 0; word < spellings.size(); ++word) {
        for (size_t i = 0; i < spellings[word].size(); ++i) {
            const auto position = static_cast<uint32_t>(links_.size());
            links_.push_back({spellings[word][i], i > 0 ? position - 1 : none,
                              i + 1 < spellings[word].size() ? position + 1 : none,
                              static_cast<uint32_t>(counts[word])});
        }
    }
    for (uint32_t position = 0; position < links_.size(); ++position) count(position, 1);
    queueNewPairs();
}

std::optional<PairCounter::Pair> PairCounter::mergeBest() {
    while (!queue_.empty()) {
        const auto [negativeCount, key] = queue_.top();
        queue_.pop();
        const int64_t now = pairs_[key].count;
        if (now < 2) continue;
        if (now != -negativeCount) {
            queue_.emplace(-now, key);
            continue;
        }
        const Pair pair(key >> 32, key & UINT32_MAX);
        const WordId made =
            pieces.add(std::string(pieces[pair.first]).append(pieces[pair.second].substr(prefixLength_)));
        // From the left, so that "aaa" becomes "aa a".
        std::vector<uint32_t> positions = std::exchange(pairs_[key].positions, {});
        std::ranges::sort(positions);
        for (const uint32_t position : positions) {
            if (keyAt(position) == key) join(position, made);
        }
        queueNewPairs();
        return pair;
    }
    return std::nullopt;
}

uint64_t PairCounter::keyAt(uint32_t position) const {
    if (position == none || links_[position].next == none) return UINT64_MAX;
    return uint64_t{links_[position].piece} << 32 | links_[links_[position].next].piece;
}

void PairCounter::count(uint32_t position, int sign) {
    const uint64_t key = keyAt(position);
    if (key == UINT64_MAX) return;
    Uses& uses = pairs_[key];
    uses.count += sign * int64_t{links_[position].wordCount};
    if (sign < 0) return;
    uses.positions.push_back(position);
    if (!std::exchange(uses.fresh, true)) fresh_.push_back(key);
}

void PairCounter::join(uint32_t position, WordId made) {
    Link& left = links_[position];
    for (const uint32_t changed : {left.previous, position, left.next}) count(changed, -1);
    left.piece = made;
    left.next = std::exchange(links_[left.next].next, none);
    if (left.next != none) links_[left.next].previous = position;
    for (const uint32_t changed : {left.previous, position}) count(changed, 1);
}

void PairCounter::queueNewPairs() {
    for (const uint64_t key : std::exchange(fresh_, {})) {
        Uses& uses = pairs_[key];
        uses.fresh = false;
        if (uses.count > 1) queue_.emplace(-uses.count, key);
    }
}

}  // namespace lexiscope
