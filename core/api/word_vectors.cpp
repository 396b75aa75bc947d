#include "core/api/word_vectors.h"

#include <algorithm>
#include <deque>
#include <mutex>

namespace lexiscope {
namespace {

/// The unseen words that have been asked about. Each is typed, so they stay few.
struct Spellings {
    std::mutex mutex;
    std::deque<std::string> words;
};

Spellings& spellings() {
    static Spellings all;
    return all;
}

}  // namespace

WordId WordVectors::composedNumber(std::string_view spelling) {
    auto& [mutex, words] = spellings();
    const std::lock_guard lock(mutex);
    const size_t position = std::ranges::find(words, spelling) - words.begin();
    if (position == words.size()) words.emplace_back(spelling);
    return firstComposed + position;
}

std::string_view WordVectors::spellingOf(WordId composed) {
    auto& [mutex, words] = spellings();
    const std::lock_guard lock(mutex);
    return words.at(composed - firstComposed);
}

}  // namespace lexiscope
