// Neighbour-preserving 2-D projections, optimised from initial `points`. The thread count does not affect the result.
#pragma once

#include <cstdint>
#include <functional>

#include "core/math/projection.h"

namespace lexiscope {

/// The k-nearest-neighbour graph, with k = `degree`. Each item's neighbours are ordered nearest first.
struct NeighbourGraph {
    struct Link {
        uint32_t to;
        float distance;  ///< 1 − cosine.
    };

    size_t degree = 0;
    std::vector<Link> links;

    std::span<const Link> of(size_t item) const { return std::span(links).subspan(item * degree, degree); }
};

/// Receives the intermediate layouts during optimisation, and may throw to cancel.
using LayoutWatcher = std::function<void(const std::vector<Point>& points, double fraction)>;

/// t-SNE with a Barnes-Hut tree (van der Maaten 2014), at a perplexity of a third of the graph's degree.
std::vector<Point> tsneLayout(const NeighbourGraph& graph, std::vector<Point> points, uint64_t seed,
                              const LayoutWatcher& watcher);
constexpr size_t tsneDegree(size_t perplexity = 30) {
    return 3 * perplexity;
}

/// UMAP (McInnes, Healy and Melville 2018), with min_dist = 0.1.
std::vector<Point> umapLayout(const NeighbourGraph& graph, std::vector<Point> points, uint64_t seed,
                              const LayoutWatcher& watcher);
/// UMAP counts an item among its own neighbours.
constexpr size_t umapDegree(size_t neighbours = 15) {
    return neighbours - 1;
}

}  // namespace lexiscope
