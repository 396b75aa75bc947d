#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/text/word_list.h"

namespace lexiscope {

/// The most frequent words that start with `prefix`.
std::vector<std::string> completions(const WordList& words, std::string_view prefix, size_t count);

/// Returns words within edit distance 2 of `word`, ignoring case: the closest first, then the most frequent.
std::vector<std::string> spellingSuggestions(const WordList& words, std::string_view word, size_t count);

}  // namespace lexiscope
