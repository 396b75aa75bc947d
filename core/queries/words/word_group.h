#pragma once

#include "core/base/files.h"
#include "core/base/table.h"
#include "core/eval/word_query.h"

namespace lexiscope {

/// Those of some typed words that have a direction, each once.
struct WordGroup {
    WordGroup(const WordVectors& vectors, const std::vector<std::string>& typed);

    std::vector<WordId> words;
    std::vector<std::string> names;
    std::vector<std::string> missing;

    /// Says which were left out, or is empty.
    std::string warning() const;
};

/// The words of a file, between commas or on lines of their own.
std::vector<std::string> readWordList(const Path& path, const std::string& encoding = "utf-8");

/// The words of a query or a list, or an example if the text is empty; then their nearest, until there are `least`.
/// Throws UnknownWord.
std::vector<WordId> wordsMeant(const WordVectors& vectors, std::string_view text, size_t least = 1);

/// The cosines between some words, and which of them fits least.
struct CosineMatrix {
    static constexpr size_t limit = 500;

    /// Throws if there are fewer than two words, or too many to read.
    CosineMatrix(const WordVectors& vectors, const WordGroup& group);

    std::vector<std::string> names;
    Vector cosines;  ///< Row by row.
    Vector toMean;   ///< Each word's cosine to the mean of the unit vectors.

    /// The farthest from the mean, as in gensim's doesnt_match. None among two words, or if the farthest are tied.
    std::optional<size_t> oddOneOut() const;
    std::string finding() const;
    Table table() const;
};

}  // namespace lexiscope
