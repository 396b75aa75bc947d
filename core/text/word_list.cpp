#include "core/text/word_list.h"

#include <algorithm>

namespace lexiscope {

size_t WordList::slotOf(std::string_view word) const {
    const size_t mask = slots_.size() - 1;
    size_t slot = std::hash<std::string_view>()(word) & mask;
    while (slots_[slot] != vacant && (*this)[slots_[slot]] != word) slot = (slot + 1) & mask;
    return slot;
}

WordId WordList::add(std::string_view word) {
    const size_t slot = slotOf(word);
    if (slots_[slot] != vacant) return slots_[slot];

    const auto id = static_cast<WordId>(size());
    slots_[slot] = id;
    letters_ += word;
    offsets_.push_back(letters_.size());
    if (2 * size() > slots_.size()) {
        slots_.assign(2 * slots_.size(), vacant);
        for (WordId each = 0; each <= id; ++each) slots_[slotOf((*this)[each])] = each;
    }
    return id;
}

std::optional<WordId> WordList::find(std::string_view word) const {
    const WordId id = slots_[slotOf(word)];
    return id == vacant ? std::nullopt : std::optional(id);
}

WordId Vocabulary::add(std::string_view word, uint64_t count) {
    const WordId id = words.add(word);
    counts.resize(size());
    counts[id] += count;
    return id;
}

Vocabulary Vocabulary::frequent(uint64_t minCount, size_t maxSize) const {
    Vocabulary kept;
    for (size_t id = 0; id < size() && counts[id] >= minCount && (maxSize == 0 || id < maxSize); ++id)
        kept.add(words[id], counts[id]);
    return kept;
}

WordId exampleWord(const Vocabulary& vocabulary) {
    return vocabulary.words.find("queen").value_or(std::min<size_t>(100, vocabulary.size() / 4));
}

}  // namespace lexiscope
