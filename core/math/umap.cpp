// Edges are sampled in proportion to their weight, each with five negative samples. The similarity of two points in the
// layout is 1 / (1 + a · d^2b). The caller gives the initial layout; the paper uses a spectral embedding.

#include <algorithm>
#include <numeric>

#include "core/math/layout_parts.h"

namespace lexiscope {
namespace {

// The parameters a and b, fitted to min_dist = 0.1.
constexpr float curveScale = 1.5769F;
constexpr float curvePower = 0.8951F;

/// Returns the gradient step of `point`: towards `other` if they are linked, and otherwise away from it.
Point umapStep(Point point, Point other, bool linked, float learningRate) {
    const float dx = point.x - other.x;
    const float dy = point.y - other.y;
    const float squared = dx * dx + dy * dy;
    if (squared == 0) return {};
    const float curve = curveScale * std::pow(squared, curvePower);
    const float strength = 2 * curvePower / (1 + curve) * (linked ? -curve / squared : 1 / (0.001F + squared));
    return {learningRate * std::clamp(strength * dx, -4.0F, 4.0F),
            learningRate * std::clamp(strength * dy, -4.0F, 4.0F)};
}

}  // namespace

std::vector<Point> umapLayout(const NeighbourGraph& graph, std::vector<Point> points, uint64_t seed,
                              const LayoutWatcher& watcher) {
    if (graph.degree == 0) return points;
    const SparseMatrix weights = affinities(
        graph, [](std::span<float> own) { return std::reduce(own.begin(), own.end()); }, std::log2(graph.degree + 1),
        [](float one, float other) { return one + other - one * other; });
    Random random(seed);
    prepareStart(points, 2.5F, 0.01F, random);

    const int epochs = points.size() <= 10000 ? 500 : 200;
    Vector credits(weights.starts.back());
    for (int epoch = 0; epoch < epochs; ++epoch) {
        if (epoch % 4 == 0) watcher(points, static_cast<double>(epoch) / epochs);
        const float learningRate = 1 - static_cast<float>(epoch) / static_cast<float>(epochs);
        for (size_t item = 0; item < points.size(); ++item) {
            Point& own = points[item];
            for (size_t link = weights.starts[item]; link < weights.starts[item + 1]; ++link) {
                credits[link] += weights.cells.values[link];
                if (credits[link] < 1) continue;
                credits[link] -= 1;
                Point& other = points[weights.cells.columns[link]];
                const Point pull = umapStep(own, other, true, learningRate);
                other = {other.x - pull.x, other.y - pull.y};
                // All negative samples use the same starting point, so that their arithmetic can overlap.
                const Point from = own = {own.x + pull.x, own.y + pull.y};
                for (int i = 0; i < 5; ++i) {
                    const Point push = umapStep(from, points[random.below(points.size())], false, learningRate);
                    own = {own.x + push.x, own.y + push.y};
                }
            }
        }
    }
    return points;
}

}  // namespace lexiscope
