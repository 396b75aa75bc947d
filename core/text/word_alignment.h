#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace lexiscope {

/// Splits a text before each run of white space, so that each word keeps the spaces that precede it.
std::vector<std::string> wordsWithSpaces(std::string_view text);

/// Returns how many tokens each word adds to the text that the words make when they are concatenated. It works with any
/// tokeniser whose tokens do not reach across a space; `countTokens` tokenises a short text.
std::vector<size_t> tokensPerWord(const std::vector<std::string>& spacedWords,
                                  const std::function<size_t(const std::string&)>& countTokens);

}  // namespace lexiscope
