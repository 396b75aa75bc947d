#include "core/models/words/word2vec/sense_vectors.h"

#include <algorithm>

#include "core/eval/neighbours.h"

namespace lexiscope::word2vec {

SenseVectors::SenseVectors(const Tensors& weights, const Settings& settings)
    : DenseVectors(weights, TextSettings(settings)),
      layout_(size(), settings),
      units_(layout_.first(size()), settings.count("dim")) {
    const Tensor& senses = tensorNamed(weights, "senses", 2);
    const Tensor& shares = tensorNamed(weights, "senses.shares", 2);
    requireShape(senses, "senses", {units_.rows(), units_.columns()});
    requireShape(shares, "senses.shares", {units_.rows(), 1});
    shares_.assign(shares.values<float>().begin(), shares.values<float>().end());
    std::ranges::copy(senses.values<float>(), units_.data());
    // Negative sampling pushes all senses one way, which says nothing about any of them.
    Vector mean(units_.columns());
    for (size_t sense = 0; sense < units_.rows(); ++sense)
        addScaled(mean, shares_[sense] / static_cast<float>(size()), units_.row(sense));
    for (size_t sense = 0; sense < units_.rows(); ++sense) {
        addScaled(units_.row(sense), -1, mean);
        normalise(units_.row(sense));
    }
}

std::vector<Senses::Sense> SenseVectors::sensesOf(WordId word, size_t neighbours) const {
    constexpr float leastShare = 0.02F;  // a sense that is hardly used has hardly been trained
    std::vector<Sense> senses;
    for (size_t own = layout_.first(word); own < layout_.first(word + 1); ++own) {
        if (shares_[own] < leastShare) continue;
        TopScores top(neighbours);
        for (WordId other = 0; other < size(); ++other) {
            float best = -INFINITY;
            for (size_t sense = layout_.first(other); other != word && sense < layout_.first(other + 1); ++sense) {
                if (shares_[sense] >= leastShare) best = std::max(best, dot(units_.row(own), units_.row(sense)));
            }
            top.offer(other, best);
        }
        senses.push_back({shares_[own], {}});
        for (const Neighbour& near : top.best()) senses.back().nearest.push_back({near.word, near.score});
    }
    std::ranges::stable_sort(senses, std::greater(), &Sense::share);
    return senses;
}

}  // namespace lexiscope::word2vec
