#include "core/models/words/word2vec/objective.h"

#include <cmath>
#include <numeric>

namespace lexiscope::word2vec {
namespace {

std::vector<double> noiseWeights(std::span<const uint64_t> counts, double power) {
    std::vector<double> weights;
    for (const uint64_t count : counts) weights.push_back(std::pow(static_cast<double>(count), power));
    return weights;
}

}  // namespace

HuffmanTree::HuffmanTree(std::span<const uint64_t> counts) {
    // Nodes below `words` are leaves. Leaves and inner nodes are each already sorted, so no heap is needed.
    const size_t words = counts.size();
    std::vector<uint64_t> weight(counts.begin(), counts.end());
    std::vector<Target> turnInto(2 * words);
    size_t leavesLeft = words;
    size_t nextInner = words;
    for (uint32_t inner = 0; inner + 1 < words; ++inner) {
        uint64_t total = 0;
        for (const float label : {1.0F, 0.0F}) {
            const bool leaf =
                leavesLeft > 0 && (nextInner == weight.size() || weight[leavesLeft - 1] <= weight[nextInner]);
            const size_t lightest = leaf ? --leavesLeft : nextInner++;
            turnInto[lightest] = {inner, label};
            total += weight[lightest];
        }
        weight.push_back(total);
    }
    for (size_t word = 0; word < words; ++word) {
        for (size_t node = word; node + 1 < weight.size(); node = words + turnInto[node].row)
            turns_.push_back(turnInto[node]);
        std::reverse(turns_.begin() + static_cast<ptrdiff_t>(starts_.back()), turns_.end());
        starts_.push_back(turns_.size());
    }
}

Objective::Objective(std::span<const uint64_t> counts, const Options& options)
    : negatives_(options.goal == Options::Goal::Hierarchical ? 0 : options.negatives),
      maxTargets_(negatives_ + 1),
      noise_(noiseWeights(counts, options.noisePower)),
      tree_(negatives_ == 0 ? counts : std::span<const uint64_t>()) {
    for (WordId word = 0; negatives_ == 0 && word < counts.size(); ++word)
        maxTargets_ = std::max(maxTargets_, tree_.path(word).size());
    if (options.goal != Options::Goal::Nce) return;
    const std::vector<double> weights = noiseWeights(counts, options.noisePower);
    const double scale = static_cast<double>(negatives_ * counts.size()) / std::reduce(weights.begin(), weights.end());
    for (const double weight : weights) offsets_.push_back(static_cast<float>(std::log(scale * weight)));
}

}  // namespace lexiscope::word2vec
