#pragma once

#include <span>
#include <vector>

#include "core/models/words/word2vec/objective.h"
#include "core/models/words/word2vec/options.h"

namespace lexiscope::word2vec {

/// Tokens in sentences. A token that is not below the vocabulary's size has no vector, and is passed over.
struct Sentences {
    std::span<const WordId> tokens;
    std::span<const uint32_t> ends;
};

/// The random choices for a stretch of text: which words stay, how wide each window is, and what it must predict.
struct Plan {
    std::vector<uint32_t> words;
    std::vector<kernels::Window> windows;
    std::vector<Target> targets;
    std::vector<WordId> noise;
};

class Planner {
public:
    Planner(const Vocabulary& vocabulary, const Options& options);

    /// Plans a window around each kept token in [begin, end). Windows reach beyond the stretch, not the sentence.
    void plan(const Sentences& text, size_t begin, size_t end, Random& random, Plan& result) const;

    const Objective& objective() const { return objective_; }
    /// The chance that subsampling keeps a word which makes up `share` of the text.
    static double keepChance(double share, double sample);

private:
    bool keeps(WordId token, Random& random) const {
        return random.uniform() < keepChances_[std::min<size_t>(token, keepChances_.size() - 1)];
    }

    Objective objective_;
    std::vector<float> keepChances_;  ///< With a last one of 0 for every token outside the vocabulary.
    uint32_t window_;
    bool wholeWindows_;
};

}  // namespace lexiscope::word2vec
