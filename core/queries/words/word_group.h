#pragma once

#include "core/base/files.h"
#include "core/base/table.h"
#include "core/eval/word_query.h"

namespace lexiscope {

/// The distinct typed words that have a non-zero vector.
struct WordGroup {
    WordGroup(const WordVectors& vectors, const std::vector<std::string>& typed);

    std::vector<WordId> words;
    std::vector<std::string> names;
    std::vector<std::string> missing;

    /// Names the words that were left out, or returns an empty string.
    std::string warning() const;
};

/// Returns the words of a file, which are separated by commas or line breaks.
std::vector<std::string> readWordList(const Path& path, const std::string& encoding = "utf-8");

/// Returns the words of a query or a list, or an example word if the text is empty. Their nearest neighbours are added
/// until there are `least` words. Throws UnknownWord.
std::vector<WordId> wordsMeant(const WordVectors& vectors, std::string_view text, size_t least = 1);

/// The cosines between some words, and which of them fits least.
struct CosineMatrix {
    static constexpr size_t limit = 500;

    /// Throws if there are fewer than two words, or too many to read.
    CosineMatrix(const WordVectors& vectors, const WordGroup& group);

    std::vector<std::string> names;
    Vector cosines;  ///< (names, names)
    Vector toMean;   ///< Each word's cosine to the mean of the unit vectors.

    /// Returns the word farthest from the mean, as gensim's doesnt_match does. Two words or a tie give none.
    std::optional<size_t> oddOneOut() const;
    std::string finding() const;
    Table table() const;
};

}  // namespace lexiscope
