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
    /// If the sum is b - a + c, the words a, b and c.
    std::optional<std::array<WordId, 3>> analogy() const;
    /// The sum of the words' unit vectors.
    Vector sum(const WordVectors& vectors) const;
};

/// A word has no vector to ask about: it is unknown, or its vector is zero.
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

/// A word of the vocabulary, or else one that the model can compose. Throws UnknownWord, with spelling suggestions.
WordId requireWord(const WordVectors& vectors, std::string_view word);

/// Reads "king", "king - man + woman", "0.5*a + b", "a : b :: c : ?", "a : b :: c : d" or "a - b + c = d".
/// A word of the vocabulary is never cut up, so "ice cream", "e-mail" and "c++" need no quotes; they may have them.
WordQuery parseWordQuery(const WordVectors& vectors, std::string_view text);

/// Those of its words whose vectors were made from their spelling.
std::vector<std::string> unseenWords(const WordVectors& vectors, const WordQuery& query);

/// The words between commas, semicolons, tabs or line ends; or if there are none of those, between spaces.
std::vector<std::string> listedWords(std::string_view text);

/// The query with every whole use of one word replaced by another.
std::string withWordReplaced(std::string_view query, std::string_view word, std::string_view replacement);

/// The word as it must be typed to stand for itself in a query.
std::string asQueryWord(std::string_view word);

}  // namespace lexiscope
