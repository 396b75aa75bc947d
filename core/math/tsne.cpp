// The gradient of KL(P ‖ Q) at point i is 4 Σ (p_ij − q_ij) (y_i − y_j) / (1 + |y_i − y_j|²). The schedule is that of
// scikit-learn: 250 steps with P exaggerated twelvefold, momentum, and a gain for each coordinate.

#include <algorithm>
#include <numeric>

#include "core/base/threads.h"
#include "core/math/layout_parts.h"

namespace lexiscope {
namespace {

/// Σ (y_i − y_j) / (1 + d²)², and Σ 1 / (1 + d²).
struct Repulsion {
    Point force;
    float closeness = 0;
};

/// Boxes of points in depth-first order. From far enough, a box pushes as one.
class BoxTree {
public:
    explicit BoxTree(std::vector<Point> points) { add(points); }

    Repulsion on(Point point) const {
        Repulsion sum{{}, -1};  // less the point's own share
        for (size_t i = 0; i < boxes_.size();) {
            const Box& box = boxes_[i];
            const float dx = point.x - box.centre.x;
            const float dy = point.y - box.centre.y;
            const float squared = dx * dx + dy * dy;
            if (squared < box.nearSquared) {
                ++i;
                continue;
            }
            const float closeness = 1 / (1 + squared);
            sum.closeness += box.count * closeness;
            sum.force.x += box.count * closeness * closeness * dx;
            sum.force.y += box.count * closeness * closeness * dy;
            i = box.after;
        }
        return sum;
    }

private:
    struct Box {
        Point centre;
        float count;
        float nearSquared;  ///< Within this, it must be opened.
        uint32_t after;
    };

    void add(std::span<Point> points) {
        if (points.empty()) return;
        Point low = points[0];
        Point high = low;
        Point centre;
        const auto count = static_cast<float>(points.size());
        for (const Point& point : points) {
            low = {std::min(low.x, point.x), std::min(low.y, point.y)};
            high = {std::max(high.x, point.x), std::max(high.y, point.y)};
            centre = {centre.x + point.x / count, centre.y + point.y / count};
        }
        constexpr float angle = 0.5F;
        const float side = std::max(high.x - low.x, high.y - low.y);
        const Point middle{(low.x + high.x) / 2, (low.y + high.y) / 2};
        const bool divisible = middle.x > low.x || middle.y > low.y;
        const size_t own = boxes_.size();
        boxes_.push_back({centre, count, divisible ? side * side / (angle * angle) : 0, 0});
        if (divisible) {
            const auto cut = std::ranges::partition(points, [&](Point point) { return point.x < middle.x; }).begin();
            for (const std::span half : {std::span(points.begin(), cut), std::span(cut, points.end())}) {
                const auto upper = std::ranges::partition(half, [&](Point point) { return point.y < middle.y; });
                add({half.begin(), upper.begin()});
                add(upper);
            }
        }
        boxes_[own].after = boxes_.size();
    }

    std::vector<Box> boxes_;
};

/// Scales the weights to sum to 1.
double perplexityOf(std::span<float> weights) {
    const float total = std::reduce(weights.begin(), weights.end());
    double entropy = 0;
    for (float& weight : weights) {
        weight /= total;
        entropy -= weight > 0 ? weight * std::log(weight) : 0;
    }
    return std::exp(entropy);
}

Point attractionOn(size_t item, const SparseMatrix& chances, const std::vector<Point>& points) {
    Point sum;
    const std::span<const float> own = chances.values(item);
    for (size_t i = 0; const uint32_t other : chances.columns(item)) {
        const float dx = points[item].x - points[other].x;
        const float dy = points[item].y - points[other].y;
        const float pull = own[i++] / (1 + dx * dx + dy * dy);
        sum = {sum.x + pull * dx, sum.y + pull * dy};
    }
    return sum;
}

/// One coordinate's way down the gradient.
struct Descent {
    float velocity = 0;
    float gain = 1;

    float step(float gradient, float rate, float momentum) {
        gain = std::max(0.01F, velocity * gradient < 0 ? gain + 0.2F : gain * 0.8F);
        return velocity = momentum * velocity - rate * gain * gradient;
    }
};

}  // namespace

std::vector<Point> tsneLayout(const NeighbourGraph& graph, std::vector<Point> start, uint64_t seed,
                              const LayoutWatcher& watcher) {
    constexpr int steps = 750;
    constexpr int earlySteps = 250;
    constexpr float exaggeration = 12;
    if (graph.degree == 0) return start;
    std::vector<Point> points = std::move(start);
    const auto size = static_cast<float>(points.size());
    const SparseMatrix chances = affinities(graph, perplexityOf, std::max(1.5, static_cast<double>(graph.degree) / 3),
                                            [](float one, float other) { return one + other; });
    Random random(seed);
    prepareStart(points, 1e-4F, 1, random);
    const float rate = std::max(size / exaggeration / 4, std::min(50.0F, size / 4));

    std::vector<Descent> descents;
    std::vector<Repulsion> pushes(points.size());
    std::vector<Point> pulls(points.size());
    for (int step = 0; step < steps; ++step) {
        if (step == 0 || step == earlySteps) descents.assign(2 * points.size(), {});
        if (step % 5 == 0) watcher(points, static_cast<double>(step) / steps);
        const BoxTree tree(points);
        parallelFor(points.size(), 256, [&](size_t begin, size_t end) {
            for (size_t i = begin; i < end; ++i) {
                pushes[i] = tree.on(points[i]);
                pulls[i] = attractionOn(i, chances, points);
            }
        });
        double total = 1e-12;
        for (const Repulsion& push : pushes) total += push.closeness;
        const float pulling = 4 * (step < earlySteps ? exaggeration : 1) / (2 * size);
        const auto pushing = static_cast<float>(4 / total);
        const float momentum = step < earlySteps ? 0.5F : 0.8F;
        for (size_t i = 0; i < points.size(); ++i) {
            points[i].x += descents[2 * i].step(pulling * pulls[i].x - pushing * pushes[i].force.x, rate, momentum);
            points[i].y += descents[2 * i + 1].step(pulling * pulls[i].y - pushing * pushes[i].force.y, rate, momentum);
        }
    }
    return points;
}

}  // namespace lexiscope
