// Links pull as often as their weight says, and each pull brings five pushes from random points. Two points on the map
// are as close as 1 / (1 + a · d^2b). The start is the caller's, where the authors' is a spectral embedding.

#include <algorithm>
#include <numeric>

#include "core/math/layout_parts.h"

namespace lexiscope {
namespace {

// The curve's fit to a least distance of 0.1.
constexpr float curveScale = 1.5769F;
constexpr float curvePower = 0.8951F;

/// The step of `point` away from `other`; for a link it is negative.
Point umapStep(Point point, Point other, bool linked, float rate) {
    const float dx = point.x - other.x;
    const float dy = point.y - other.y;
    const float squared = dx * dx + dy * dy;
    if (squared == 0) return {};
    const float curve = curveScale * std::pow(squared, curvePower);
    const float strength = 2 * curvePower / (1 + curve) * (linked ? -curve / squared : 1 / (0.001F + squared));
    return {rate * std::clamp(strength * dx, -4.0F, 4.0F), rate * std::clamp(strength * dy, -4.0F, 4.0F)};
}

}  // namespace

std::vector<Point> umapLayout(const NeighbourGraph& graph, std::vector<Point> start, uint64_t seed,
                              const LayoutWatcher& watcher) {
    if (graph.degree == 0) return start;
    std::vector<Point> points = std::move(start);
    const SparseMatrix weights = affinities(
        graph, [](std::span<float> own) { return std::reduce(own.begin(), own.end()); }, std::log2(graph.degree + 1),
        [](float one, float other) { return one + other - one * other; });
    Random random(seed);
    prepareStart(points, 2.5F, 0.01F, random);

    const int epochs = points.size() <= 10000 ? 500 : 200;
    Vector credits(weights.starts.back());
    for (int epoch = 0; epoch < epochs; ++epoch) {
        if (epoch % 4 == 0) watcher(points, static_cast<double>(epoch) / epochs);
        const float rate = 1 - static_cast<float>(epoch) / static_cast<float>(epochs);
        for (size_t item = 0; item < points.size(); ++item) {
            Point& own = points[item];
            for (size_t link = weights.starts[item]; link < weights.starts[item + 1]; ++link) {
                credits[link] += weights.cells.values[link];
                if (credits[link] < 1) continue;
                credits[link] -= 1;
                Point& other = points[weights.cells.columns[link]];
                const Point pull = umapStep(own, other, true, rate);
                other = {other.x - pull.x, other.y - pull.y};
                // The pushes all start from one place, so that their arithmetic overlaps.
                const Point from = own = {own.x + pull.x, own.y + pull.y};
                for (int i = 0; i < 5; ++i) {
                    const Point push = umapStep(from, points[random.below(points.size())], false, rate);
                    own = {own.x + push.x, own.y + push.y};
                }
            }
        }
    }
    return points;
}

}  // namespace lexiscope
