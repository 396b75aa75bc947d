#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/api/word_vectors.h"
#include "core/base/error.h"

namespace lexiscope {

constexpr const char* exampleAnalogy = "king − man + woman";

struct Term {
    WordId word;
    float weight;
    bool operator==(const Term&) const = default;
};

/// A weighted sum of words, and perhaps the word that it is expected to give.
struct WordQuery {
    std::vector<Term> terms;
    std::optional<WordId> expected;

    bool mentions(WordId word) const;
    /// Returns the words a, b and c if the sum is b - a + c.
    std::optional<std::array<WordId, 3>> analogy() const;
    /// The sum of the words' unit vectors.
    Vector sum(const WordVectors& vectors) const;
};

/// Thrown when a word is out of vocabulary or its vector is zero.
class NoVector : public Error {
public:
    using Error::Error;
};

class UnknownWord : public NoVector {
public:
    UnknownWord(std::string missing, std::vector<std::string> similar);

    std::string word;
    std::vector<std::string> suggestions;
};

/// Returns a word of the vocabulary, or one built from subwords. Throws UnknownWord, with spelling suggestions.
WordId requireWord(const WordVectors& vectors, std::string_view word);

/// Reads "king", "king - man + woman", "0.5*a + b", "a : b :: c : ?", "a : b :: c : d" or "a - b + c = d".
/// A word of the vocabulary is never cut up, so "ice cream", "e-mail" and "c++" need no quotes; they may have them.
WordQuery parseWordQuery(const WordVectors& vectors, std::string_view text);

/// Returns the query's out-of-vocabulary words, whose vectors were built from their spelling.
std::vector<std::string> unseenWords(const WordVectors& vectors, const WordQuery& query);

/// The words between commas, semicolons, tabs or line ends; or if there are none of those, between spaces.
std::vector<std::string> listedWords(std::string_view text);

/// The query with every whole use of one word replaced by another.
std::string withWordReplaced(std::string_view query, std::string_view word, std::string_view replacement);

/// Quotes a word if a query would otherwise read part of it as an operator.
std::string asQueryWord(std::string_view word);

}  // namespace lexiscope
