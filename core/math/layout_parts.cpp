#include "core/math/layout_parts.h"

#include <map>

#include "core/base/threads.h"

namespace lexiscope {

SparseMatrix affinities(const NeighbourGraph& graph, const std::function<double(std::span<float>)>& measure,
                        double target, float (*join)(float, float)) {
    const size_t size = graph.links.size() / graph.degree;
    const auto calibrated = [&](size_t item, SparseRow& row) {
        const auto links = graph.of(item);
        for (const NeighbourGraph::Link& link : links) row.add(link.to, 0);
        float logPrecision = 3;
        for (int halvings = 0; halvings < 18; ++halvings) {
            const float precision = std::exp(logPrecision);
            for (size_t i = 0; i < links.size(); ++i)
                row.values[i] = std::exp(-precision * (links[i].distance - links[0].distance));
            logPrecision += std::ldexp(measure(row.values) > target ? 6.0F : -6.0F, -halvings);
        }
    };
    const SparseMatrix out = SparseMatrix::build(size, size, calibrated, {"", availableThreads()}, {});
    const SparseMatrix in = out.transposed();
    const auto joined = [&](size_t item, SparseRow& row) {
        std::map<uint32_t, float> both;
        for (const SparseMatrix* side : {&out, &in}) {
            for (size_t i = 0; const uint32_t other : side->columns(item))
                both[other] = join(both[other], side->values(item)[i++]);
        }
        for (const auto& [other, weight] : both) row.add(other, weight);
    };
    return SparseMatrix::build(size, size, joined, {"", availableThreads()}, {});
}

void prepareStart(std::vector<Point>& points, float size, float jitter, Random& random) {
    float squares = 0;
    for (const Point& point : points) squares += point.x * point.x;
    const float scale = squares > 0 ? size / std::sqrt(squares / static_cast<float>(points.size())) : 0;
    for (Point& point : points) {
        point.x = point.x * scale + (2 * random.uniform() - 1) * jitter * size;
        point.y = point.y * scale + (2 * random.uniform() - 1) * jitter * size;
    }
}

}  // namespace lexiscope
