#pragma once

// WordPiece, as in BERT (Devlin et al. 2019): text is cut into words and signs, and each word into the longest pieces
// that the vocabulary has, from the left. A piece that does not start its word is written "##piece".

#include <string>
#include <string_view>
#include <vector>

#include "core/base/progress.h"
#include "core/text/word_list.h"

namespace lexiscope {

constexpr std::string_view continuationPrefix = "##";

struct WordRules {
    bool lowerCase = true;
    bool stripAccents = lowerCase;
    bool isolateIdeographs = true;
};

/// The text without control characters, with spaces around ideographs, and with case and accents as the rules say.
std::string normalisedText(std::string_view text, const WordRules& rules);

/// The words and signs of that.
std::vector<std::string> plainWords(std::string_view text, const WordRules& rules);

/// Where those lie in the text, which must be UTF-8.
std::vector<std::string_view> plainWordsAsWritten(std::string_view text, const WordRules& rules);

/// Empty if the vocabulary cannot spell all of the word, or it has over 100 characters.
std::vector<WordId> longestPieces(std::string_view word, const WordList& vocabulary);

/// Every character of the text, and then the pieces that merging the most frequent pair again and again makes.
/// `runs` are what stands between the text's spaces.
WordList learnWordPieces(const Vocabulary& runs, const WordRules& rules, size_t merges, const Progress& progress = {});

}  // namespace lexiscope
