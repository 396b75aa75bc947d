#pragma once

#include <limits>
#include <optional>
#include <vector>

#include "core/eval/word_query.h"

namespace lexiscope {

struct Neighbour {
    WordId word;
    float score;
};

/// Keeps the `count` highest scores offered. Ties go to the first.
class TopScores {
public:
    explicit TopScores(size_t count) : count_(count) {}

    void offer(WordId word, float score) {
        if (score > threshold_) insert({word, score});
    }
    /// Returns the score to beat, which is −∞ until `count` scores are held.
    float threshold() const { return threshold_; }
    std::vector<Neighbour> best() const;

private:
    void insert(Neighbour neighbour);

    size_t count_;
    float threshold_ = -std::numeric_limits<float>::infinity();
    std::vector<Neighbour> heap_;
};

/// How an analogy is scored (Levy and Goldberg 2014).
enum class Method {
    CosAdd,  ///< The cosine to the sum of the unit vectors.
    CosMul,  ///< Π (1 + cos) / 2 over added words, divided by that over subtracted ones plus 10⁻⁶.
};

inline const char* methodName(Method method) {
    return method == Method::CosMul ? "3cosmul" : "3cosadd";
}

inline Method methodNamed(std::string_view name) {
    return name == methodName(Method::CosMul) ? Method::CosMul : Method::CosAdd;
}

struct SearchOptions {
    size_t count = 10;
    Method method = Method::CosAdd;
    bool keepQueryWords = false;
};

struct Answers {
    struct Expected {
        Neighbour found;
        size_t rank;  ///< Counted from 1, among the eligible words.
    };

    std::vector<Neighbour> best;
    std::optional<Expected> expected;
    /// The query word that was left out although it would have come first.
    std::optional<Neighbour> hiddenWinner;
};

/// Returns the exact nearest neighbours of a query, never a zero vector. Throws if a query word's vector is zero.
Answers search(const WordVectors& vectors, const WordQuery& query, const SearchOptions& options = {});

}  // namespace lexiscope
