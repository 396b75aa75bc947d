#pragma once

// WordPiece, as in BERT (Devlin et al. 2019): text is split into words and punctuation, and each word greedily into the
// longest tokens in the vocabulary. A token that does not start its word has the prefix "##".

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

/// BERT's normaliser: drops control characters, and treats ideographs, accents and case as the rules say.
std::string normalisedText(std::string_view text, const WordRules& rules);

/// BERT's pre-tokeniser: returns the words and punctuation of the normalised text.
std::vector<std::string> plainWords(std::string_view text, const WordRules& rules);

/// Splits like plainWords(), but returns views into the original text, which must be UTF-8.
std::vector<std::string_view> plainWordsAsWritten(std::string_view text, const WordRules& rules);

/// Splits a word by greedy longest match. Returns no ids if that fails, or if the word has over 100 characters.
std::vector<WordId> longestPieces(std::string_view word, const WordList& vocabulary);

/// Learns a vocabulary: every character, then the tokens made by repeatedly merging the most frequent pair. `runs`
/// holds the text's whitespace-separated strings with their counts. Unless `alphabet` is 0, the pieces use only that
/// many of the most frequent characters.
WordList learnWordPieces(const Vocabulary& runs, const WordRules& rules, size_t merges, size_t alphabet,
                         const Progress& progress = {});

}  // namespace lexiscope
