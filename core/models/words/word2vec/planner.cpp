#include "core/models/words/word2vec/planner.h"

#include <cmath>
#include <numeric>

namespace lexiscope::word2vec {

Planner::Planner(const Vocabulary& vocabulary, const Options& options)
    : objective_(vocabulary.counts, options), window_(options.window), wholeWindows_(options.wholeWindows) {
    const auto total = static_cast<double>(std::reduce(vocabulary.counts.begin(), vocabulary.counts.end()));
    for (const uint64_t count : vocabulary.counts) {
        keepChances_.push_back(static_cast<float>(keepChance(static_cast<double>(count) / total, options.sample)));
    }
    keepChances_.push_back(0);
}

double Planner::keepChance(double share, double sample) {
    // The formula of the authors' program and of gensim; the paper has the square root alone.
    return sample == 0 ? 1 : std::min(1.0, std::sqrt(sample / share) + sample / share);
}

void Planner::plan(const Sentences& text, size_t begin, size_t end, Random& random, Plan& result) const {
    result.words.resize(end - begin + 2 * size_t{window_} + 1);
    result.windows.resize(end - begin);
    result.targets.resize((end - begin) * objective_.mostTargets() + 1);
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

    // A stretch goes round one batch of noise words, whose rows then stay in this core's cache. The batch is one
    // longer than a whole number of windows need, so its words are grouped differently each time round.
    constexpr size_t noiseWindows = 256;
    result.noise.resize(std::min(noiseWindows, end - begin) * objective_.negatives() + 1);
    for (WordId& word : result.noise) word = objective_.drawNoise(local);
    size_t noiseUsed = 0;
    const auto nextNoise = [&] {
        if (noiseUsed == result.noise.size()) noiseUsed = 0;
        return result.noise[noiseUsed++];
    };

    auto sentence = std::ranges::upper_bound(text.ends, begin);
    for (size_t from = begin; from < end; from = *sentence++) {
        const size_t sentenceBegin = sentence == text.ends.begin() ? 0 : *(sentence - 1);
        const size_t to = std::min<size_t>(end, *sentence);

        // Where the stretch cuts a sentence, a window's worth of words beyond the cut serves as context only.
        const uint32_t first = kept;
        for (size_t i = from; i > sentenceBegin && kept - first < window_; --i) offer(i - 1);
        std::reverse(words + first, words + kept);
        const uint32_t firstCentre = kept;
        for (size_t i = from; i < to; ++i) offer(i);
        const uint32_t endCentre = kept;
        for (size_t i = to; i < *sentence && kept - endCentre < window_; ++i) offer(i);
        if (kept - first < 2) continue;

        for (uint32_t centre = firstCentre; centre < endCentre; ++centre) {
            // A random reach makes nearer words context more often.
            const uint32_t reach = wholeWindows_ ? window_ : 1 + local.below(window_);
            const auto endTarget = static_cast<uint32_t>(
                objective_.writeTargets(words[centre], nextNoise, targets + targetCount) - targets);
            result.windows[windowCount++] = {centre - std::min(reach, centre - first), centre,
                                             std::min(kept, centre + reach + 1), targetCount, endTarget};
            targetCount = endTarget;
        }
    }
    result.windows.resize(windowCount);
    random = local;
}

}  // namespace lexiscope::word2vec
