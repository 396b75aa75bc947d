#include "core/api/word_vectors.h"

#include <algorithm>
#include <deque>
#include <mutex>

namespace lexiscope {
namespace {

/// The out-of-vocabulary words that were queried. Users type them, so the list stays short.
std::deque<std::string> composedWords;
std::mutex composedWordsMutex;

}  // namespace

WordId WordVectors::composedNumber(std::string_view spelling) {
    const std::lock_guard lock(composedWordsMutex);
    const size_t position = std::ranges::find(composedWords, spelling) - composedWords.begin();
    if (position == composedWords.size()) composedWords.emplace_back(spelling);
    return firstComposed + position;
}

std::string_view WordVectors::spellingOf(WordId composed) {
    const std::lock_guard lock(composedWordsMutex);
    return composedWords.at(composed - firstComposed);
}

}  // namespace lexiscope
