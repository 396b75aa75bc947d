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
    float similarity = 0;
};

/// A Barnes-Hut quadtree, stored in depth-first order. A distant box repels as a single point.
class QuadTree {
public:
    explicit QuadTree(std::vector<Point> points) { add(points); }

    Repulsion on(Point point) const {
        Repulsion sum{{}, -1};  // The -1 cancels the point's own term.
        for (size_t i = 0; i < boxes_.size();) {
            const Box& box = boxes_[i];
            const float dx = point.x - box.centre.x;
            const float dy = point.y - box.centre.y;
            const float squared = dx * dx + dy * dy;
            if (squared < box.nearSquared) {
                ++i;
                continue;
            }
            const float similarity = 1 / (1 + squared);
            sum.similarity += box.count * similarity;
            sum.force.x += box.count * similarity * similarity * dx;
            sum.force.y += box.count * similarity * similarity * dy;
            i = box.after;
        }
        return sum;
    }

private:
    struct Box {
        Point centre;
        float count;
        float nearSquared;  ///< Within this squared distance, the box's children are visited instead.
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

/// Normalises the weights to sum to 1, and returns the perplexity of that distribution.
double perplexityOf(std::span<float> weights) {
    const float total = std::reduce(weights.begin(), weights.end());
    double entropy = 0;
    for (float& weight : weights) {
        weight /= total;
        entropy -= weight > 0 ? weight * std::log(weight) : 0;
    }
    return std::exp(entropy);
}

Point attractionOn(size_t item, const SparseMatrix& probabilities, const std::vector<Point>& points) {
    Point sum;
    const std::span<const float> own = probabilities.values(item);
    for (size_t i = 0; const uint32_t other : probabilities.columns(item)) {
        const float dx = points[item].x - points[other].x;
        const float dy = points[item].y - points[other].y;
        const float pull = own[i++] / (1 + dx * dx + dy * dy);
        sum = {sum.x + pull * dx, sum.y + pull * dy};
    }
    return sum;
}

/// Gradient descent on one coordinate, with momentum and an adaptive gain.
struct Descent {
    float velocity = 0;
    float gain = 1;

    float step(float gradient, float learningRate, float momentum) {
        gain = std::max(0.01F, velocity * gradient < 0 ? gain + 0.2F : gain * 0.8F);
        return velocity = momentum * velocity - learningRate * gain * gradient;
    }
};

}  // namespace

std::vector<Point> tsneLayout(const NeighbourGraph& graph, std::vector<Point> points, uint64_t seed,
                              const LayoutWatcher& watcher) {
    constexpr int steps = 750;
    constexpr int earlySteps = 250;
    constexpr float exaggeration = 12;
    if (graph.degree == 0) return points;
    const auto size = static_cast<float>(points.size());
    const SparseMatrix probabilities =
        affinities(graph, perplexityOf, std::max(1.5, static_cast<double>(graph.degree) / 3),
                   [](float one, float other) { return one + other; });
    Random random(seed);
    prepareStart(points, 1e-4F, 1, random);
    const float learningRate = std::max(size / exaggeration / 4, std::min(50.0F, size / 4));

    std::vector<Descent> descents;
    std::vector<Repulsion> pushes(points.size());
    std::vector<Point> pulls(points.size());
    for (int step = 0; step < steps; ++step) {
        if (step == 0 || step == earlySteps) descents.assign(2 * points.size(), {});
        if (step % 5 == 0) watcher(points, static_cast<double>(step) / steps);
        const QuadTree tree(points);
        parallelFor(points.size(), 256, [&](size_t begin, size_t end) {
            for (size_t i = begin; i < end; ++i) {
                pushes[i] = tree.on(points[i]);
                pulls[i] = attractionOn(i, probabilities, points);
            }
        });
        double total = 1e-12;
        for (const Repulsion& push : pushes) total += push.similarity;
        const float pulling = 4 * (step < earlySteps ? exaggeration : 1) / (2 * size);
        const auto pushing = static_cast<float>(4 / total);
        const float momentum = step < earlySteps ? 0.5F : 0.8F;
        for (size_t i = 0; i < points.size(); ++i) {
            const Point gradient{pulling * pulls[i].x - pushing * pushes[i].force.x,
                                 pulling * pulls[i].y - pushing * pushes[i].force.y};
            points[i].x += descents[2 * i].step(gradient.x, learningRate, momentum);
            points[i].y += descents[2 * i + 1].step(gradient.y, learningRate, momentum);
        }
    }
    return points;
}

}  // namespace lexiscope
