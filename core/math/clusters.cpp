#include "core/math/clusters.h"

#include <algorithm>
#include <numeric>

#include "core/base/random.h"

namespace lexiscope {
namespace {

struct Clustering {
    std::vector<size_t> groups;
    double totalSimilarity = 0;
};

/// Runs Lloyd's algorithm, with randomly chosen rows as the initial centroids.
Clustering clusteringFrom(const Matrix& units, size_t count, Random& random) {
    std::vector<Vector> means(count);
    for (Vector& mean : means) std::ranges::copy(units.row(random.below(units.rows())), std::back_inserter(mean));
    Clustering result{std::vector<size_t>(units.rows())};
    for (int round = 0; round < 20; ++round) {
        std::vector<Vector> sums(count, Vector(units.columns()));
        for (size_t row = 0; row < units.rows(); ++row) {
            const auto best =
                std::ranges::max_element(means, {}, [&](const Vector& mean) { return dot(mean, units.row(row)); });
            addScaled(sums[result.groups[row] = best - means.begin()], 1, units.row(row));
        }
        result.totalSimilarity = 0;
        for (Vector& sum : sums) result.totalSimilarity += normalise(sum);
        if (std::exchange(means, sums) == sums) break;
    }
    return result;
}

}  // namespace

std::vector<size_t> clustersOf(const Matrix& units, size_t count) {
    Random random(1);
    Clustering best{std::vector<size_t>(units.rows())};
    for (int attempt = 0; attempt < 10 && units.rows() > 0; ++attempt)
        best = std::ranges::max(best, clusteringFrom(units, count, random), {}, &Clustering::totalSimilarity);
    std::vector<ptrdiff_t> sizes(count);
    for (const size_t group : best.groups) ++sizes[group];
    std::vector<size_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](size_t group) { return sizes[group]; });
    for (size_t& group : best.groups) group = std::ranges::find(order, group) - order.begin();
    return best.groups;
}

}  // namespace lexiscope
