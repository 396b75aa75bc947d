#include "core/base/random.h"

#include <numeric>

namespace lexiscope {

AliasSampler::AliasSampler(std::span<const double> weights) : cells_(weights.size()) {
    const double scale = static_cast<double>(weights.size()) / std::accumulate(weights.begin(), weights.end(), 0.0);
    std::vector<double> probability(weights.size());
    std::vector<uint32_t> light;
    std::vector<uint32_t> heavy;
    for (uint32_t i = 0; i < weights.size(); ++i) {
        probability[i] = weights[i] * scale;
        cells_[i] = {0, i};
        (probability[i] < 1 ? light : heavy).push_back(i);
    }
    // Each cell with less than the mean weight is filled up from a cell with more.
    while (!light.empty() && !heavy.empty()) {
        const uint32_t small = light.back();
        const uint32_t large = heavy.back();
        light.pop_back();
        cells_[small] = {static_cast<uint32_t>(probability[small] * 0x1p32), large};
        probability[large] -= 1 - probability[small];
        if (probability[large] < 1) {
            heavy.pop_back();
            light.push_back(large);
        }
    }
}

uint64_t stableHash(std::string_view text) {
    uint64_t hash = 0xcbf29ce484222325U;  // FNV-1a, then mixed so that the low bits are as good as the high ones
    for (const char byte : text) hash = (hash ^ static_cast<uint8_t>(byte)) * 0x100000001b3U;
    return Random(hash).next();
}

}  // namespace lexiscope
