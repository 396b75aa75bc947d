#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/kernels/word2vec.h"
#include "core/models/words/word2vec/options.h"
#include "core/text/word_list.h"

namespace lexiscope::word2vec {

using kernels::Target;

/// The path from the root to each word in the binary tree that gives frequent words the shortest ones.
class HuffmanTree {
public:
    /// `counts` must not rise. Inner nodes are numbered from 0 to `counts.size() - 2`.
    explicit HuffmanTree(std::span<const uint64_t> counts);

    std::span<const Target> path(WordId word) const {
        return std::span(turns_).subspan(starts_[word], starts_[word + 1] - starts_[word]);
    }

private:
    std::vector<Target> turns_;
    std::vector<size_t> starts_{0};
};

/// Turns "which word is it?" into a few yes-or-no questions.
class Objective {
public:
    Objective(std::span<const uint64_t> counts, const Options& options);

    size_t mostTargets() const { return mostTargets_; }

    size_t negatives() const { return negatives_; }
    WordId drawNoise(Random& random) const { return noise_.draw(random); }

    /// For noise-contrastive estimation, log(k · P_noise(word)) + log V for each word; otherwise null.
    const float* offsets() const { return offsets_.empty() ? nullptr : offsets_.data(); }

    /// Writes the targets for predicting `word`, at most mostTargets(), and returns their end.
    template <typename NoiseSource>
    Target* writeTargets(WordId word, NoiseSource&& nextNoise, Target* out) const {
        if (negatives_ == 0) return std::ranges::copy(tree_.path(word), out).out;
        *out++ = {word, 1};
        for (size_t i = 0; i < negatives_; ++i) {
            const WordId noise = nextNoise();
            *out = {noise, 0};
            // Only an estimate of probabilities needs the word itself to be noise sometimes.
            out += noise != word || !offsets_.empty() ? 1 : 0;
        }
        return out;
    }

private:
    size_t negatives_;
    size_t mostTargets_;
    AliasSampler noise_;
    HuffmanTree tree_;
    std::vector<float> offsets_;
};

}  // namespace lexiscope::word2vec
