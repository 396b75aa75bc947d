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

/// The Huffman tree of the hierarchical softmax, in which frequent words have the shortest paths from the root.
class HuffmanTree {
public:
    /// `counts` must be in descending order. Inner nodes are numbered from 0 to `counts.size() - 2`.
    explicit HuffmanTree(std::span<const uint64_t> counts);

    std::span<const Target> path(WordId word) const {
        return std::span(turns_).subspan(starts_[word], starts_[word + 1] - starts_[word]);
    }

private:
    std::vector<Target> turns_;
    std::vector<size_t> starts_{0};
};

/// Reduces predicting a word to binary classifications: against negative samples, or along a path in the Huffman tree.
class Objective {
public:
    Objective(std::span<const uint64_t> counts, const Options& options);

    size_t maxTargets() const { return maxTargets_; }

    size_t negatives() const { return negatives_; }
    WordId drawNegative(Random& random) const { return noise_.draw(random); }

    /// For noise-contrastive estimation, log(k · P_noise(word)) + log V for each word; otherwise null.
    const float* offsets() const { return offsets_.empty() ? nullptr : offsets_.data(); }

    /// Writes the targets for predicting `word`, at most maxTargets(), and returns their end.
    template <typename NoiseSource>
    Target* writeTargets(WordId word, NoiseSource&& nextNegative, Target* out) const {
        if (negatives_ == 0) return std::ranges::copy(tree_.path(word), out).out;
        *out++ = {word, 1};
        for (size_t i = 0; i < negatives_; ++i) {
            const WordId noise = nextNegative();
            *out = {noise, 0};
            // Negative sampling skips a sample that equals the target word; NCE must keep it.
            out += noise != word || !offsets_.empty() ? 1 : 0;
        }
        return out;
    }

private:
    size_t negatives_;
    size_t maxTargets_;
    AliasSampler noise_;
    HuffmanTree tree_;
    std::vector<float> offsets_;
};

}  // namespace lexiscope::word2vec
