#include "core/models/words/word2vec/planner.h"

#include <cmath>
#include <numeric>

namespace lexiscope::word2vec {

Planner::Planner(const Vocabulary& vocabulary, const Options& options)
    : objective_(vocabulary.counts, options), window_(options.window), fixedWindow_(options.fixedWindow) {
    const auto total = static_cast<double>(std::reduce(vocabulary.counts.begin(), vocabulary.counts.end()));
    for (const uint64_t count : vocabulary.counts) {
        keepProbabilities_.push_back(
            static_cast<float>(keepProbability(static_cast<double>(count) / total, options.sample)));
    }
    keepProbabilities_.push_back(0);
    if (!options.rollingNoise) return;
    // A sample's row stays in this core's cache between its uses. They are some windows apart, because sharing samples
    // between windows that overlap makes the embeddings worse.
    constexpr size_t mostUses = 5;
    const size_t windowsApart = std::max<size_t>(16, 2 * options.window);
    freshNoise_ = (objective_.negatives() + mostUses - 1) / mostUses;
    for (size_t j = 0; j < objective_.negatives(); ++j)
        noiseAges_.push_back(1 + j % freshNoise_ + j / freshNoise_ * windowsApart * freshNoise_);
}

double Planner::keepProbability(double frequency, double sample) {
    // This is the formula of the authors' code and of gensim; the paper has only the square root.
    return sample == 0 ? 1 : std::min(1.0, std::sqrt(sample / frequency) + sample / frequency);
}

void Planner::plan(const Sentences& text, size_t begin, size_t end, Random& random, Plan& result) const {
    result.words.resize(end - begin + 2 * size_t{window_} + 1);
    result.windows.resize(end - begin);
    result.targets.resize((end - begin) * objective_.maxTargets() + 1);
    uint32_t* const words = result.words.data();
    Target* const targets = result.targets.data();
    Random local = random;  // a copy can live in a register
    uint32_t kept = 0;
    uint32_t targetCount = 0;
    size_t windowCount = 0;
    const auto offer = [&](size_t position) {
        words[kept] = text.tokens[position];
        kept += keeps(text.tokens[position], local) ? 1 : 0;
    };

    // Without rolling noise, a chunk cycles through one pool of negative samples, whose rows then stay in this core's
    // cache. The pool has one sample more than a whole number of windows needs, so the samples are grouped differently
    // in each cycle.
    constexpr size_t noiseWindows = 256;
    size_t drawn =
        freshNoise_ > 0 ? noiseAges_.back() : std::min(noiseWindows, end - begin) * objective_.negatives() + 1;
    result.noise.resize(drawn + (end - begin) * freshNoise_);
    WordId* const noise = result.noise.data();
    for (size_t i = 0; i < drawn; ++i) noise[i] = objective_.drawNegative(local);
    size_t noiseUsed = 0;
    const auto nextInPool = [&] {
        if (noiseUsed == drawn) noiseUsed = 0;
        return noise[noiseUsed++];
    };
    const auto writeTargets = [&](WordId word, Target* out) {
        if (freshNoise_ == 0) return objective_.writeTargets(word, nextInPool, out);
        for (size_t i = 0; i < freshNoise_; ++i) noise[drawn++] = objective_.drawNegative(local);
        const size_t* age = noiseAges_.data();
        return objective_.writeTargets(
            word, [&] { return noise[drawn - *age++]; }, out);
    };

    auto sentence = std::ranges::upper_bound(text.ends, begin);
    for (size_t from = begin; from < end; from = *sentence++) {
        const size_t sentenceBegin = sentence == text.ends.begin() ? 0 : *(sentence - 1);
        const size_t to = std::min<size_t>(end, *sentence);

        // Where the chunk ends inside a sentence, up to `window_` words beyond its edge serve as context only.
        const uint32_t first = kept;
        for (size_t i = from; i > sentenceBegin && kept - first < window_; --i) offer(i - 1);
        std::reverse(words + first, words + kept);
        const uint32_t firstCentre = kept;
        for (size_t i = from; i < to; ++i) offer(i);
        const uint32_t endCentre = kept;
        for (size_t i = to; i < *sentence && kept - endCentre < window_; ++i) offer(i);
        if (kept - first < 2) continue;

        for (uint32_t centre = firstCentre; centre < endCentre; ++centre) {
            // Sampling the window size makes nearer words serve as context more often.
            const uint32_t reach = fixedWindow_ ? window_ : 1 + local.below(window_);
            const auto endTarget = static_cast<uint32_t>(writeTargets(words[centre], targets + targetCount) - targets);
            result.windows[windowCount++] = {centre - std::min(reach, centre - first), centre,
                                             std::min(kept, centre + reach + 1), targetCount, endTarget};
            targetCount = endTarget;
        }
    }
    result.windows.resize(windowCount);
    random = local;
}

}  // namespace lexiscope::word2vec
