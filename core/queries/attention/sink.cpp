#include "core/queries/attention/sink.h"

#include <algorithm>

namespace lexiscope {
namespace {

bool holdsToken(const TokenGroup& group, size_t position) {
    return position >= group.first && position < group.end;
}

}  // namespace

std::optional<AttentionSink> AttentionSink::of(const AttentionTrace& trace, bool causal) {
    const size_t tokens = trace.keys.size();
    if (trace.isCross || tokens < 3) return std::nullopt;
    std::optional<AttentionSink> found;
    for (size_t key = 0; key < (causal ? 1 : tokens); ++key) {
        if (key > 0 && !trace.keys.tokens[key].special) continue;
        double share = 0;
        double chance = 0;
        for (size_t query = 0; query < tokens; ++query) {
            for (size_t i = 0; query != key && i < trace.layers.size() * trace.heads; ++i) {
                share += trace.row({i / trace.heads, i % trace.heads}, query)[key];
                chance += 1 / static_cast<double>(causal ? query + 1 : tokens);
            }
        }
        const auto count = static_cast<double>((tokens - 1) * trace.layers.size() * trace.heads);
        if ((share - chance) / count > 0.2 && (!found || share / count > found->share)) found = {key, share / count};
    }
    return found;
}

float AttentionSink::greatestElsewhere(const AttentionMap& map) const {
    float greatest = 0;
    for (size_t i = 0; i < map.weights.size(); ++i) {
        if (!holdsToken(map.keys[i % map.keys.size()], position)) greatest = std::max(greatest, map.weights[i]);
    }
    return greatest;
}

std::optional<double> AttentionSink::shareIn(const AttentionMap& map) const {
    const size_t column =
        std::ranges::find_if(map.keys, [this](const TokenGroup& group) { return holdsToken(group, position); }) -
        map.keys.begin();
    if (column == map.keys.size() || map.queries.size() < 2) return std::nullopt;
    double total = 0;
    for (size_t row = 0; row < map.queries.size(); ++row)
        total += holdsToken(map.queries[row], position) ? 0 : map.row(row)[column];
    return total / static_cast<double>(map.queries.size() - 1);
}

}  // namespace lexiscope
