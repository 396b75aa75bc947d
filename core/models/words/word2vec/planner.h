#pragma once

#include <span>
#include <vector>

#include "core/models/words/word2vec/objective.h"
#include "core/models/words/word2vec/options.h"

namespace lexiscope::word2vec {

/// A text's token ids and sentence ends. Ids beyond the vocabulary have no embedding and are skipped.
struct Sentences {
    std::span<const WordId> tokens;
    std::span<const uint32_t> ends;
};

/// The random choices for a chunk of text: the words that subsampling keeps, and each window's size and targets.
struct Plan {
    std::vector<uint32_t> words;
    std::vector<kernels::Window> windows;
    std::vector<Target> targets;
    std::vector<WordId> noise;
};

class Planner {
public:
    Planner(const Vocabulary& vocabulary, const Options& options);

    /// Plans a window around each kept token in [begin, end). A window may leave the chunk, but not its sentence.
    void plan(const Sentences& text, size_t begin, size_t end, Random& random, Plan& result) const;

    const Objective& objective() const { return objective_; }
    /// Returns the probability that subsampling keeps a word of this relative frequency.
    static double keepProbability(double frequency, double sample);

private:
    bool keeps(WordId token, Random& random) const {
        return random.uniform() < keepProbabilities_[std::min<size_t>(token, keepProbabilities_.size() - 1)];
    }

    Objective objective_;
    std::vector<float> keepProbabilities_;  ///< Ends with a 0 for tokens outside the vocabulary.
    uint32_t window_;
    bool fixedWindow_;
    /// With rolling noise, a window draws this many samples, and its j-th negative was drawn `noiseAges_[j]` draws ago.
    size_t freshNoise_ = 0;
    std::vector<size_t> noiseAges_;
};

}  // namespace lexiscope::word2vec
