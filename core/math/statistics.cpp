#include "core/math/statistics.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/random.h"

namespace lexiscope {

std::optional<double> pearson(const std::vector<double>& x, const std::vector<double>& y) {
    const auto isConstant = [](const auto& v) { return std::ranges::adjacent_find(v, std::not_equal_to()) == v.end(); };
    if (isConstant(x) || isConstant(y)) return std::nullopt;
    const double meanX = std::reduce(x.begin(), x.end()) / static_cast<double>(x.size());
    const double meanY = std::reduce(y.begin(), y.end()) / static_cast<double>(y.size());
    double xy = 0;
    double xx = 0;
    double yy = 0;
    for (size_t i = 0; i < x.size(); ++i) {
        xy += (x[i] - meanX) * (y[i] - meanY);
        xx += (x[i] - meanX) * (x[i] - meanX);
        yy += (y[i] - meanY) * (y[i] - meanY);
    }
    return xy / std::sqrt(xx * yy);
}

std::optional<double> spearman(const std::vector<double>& x, const std::vector<double>& y) {
    return pearson(meanRanks(x), meanRanks(y));
}

std::vector<double> meanRanks(const std::vector<double>& values) {
    std::vector<double> sorted = values;
    std::ranges::sort(sorted);
    std::vector<double> ranks;
    ranks.reserve(values.size());
    for (const double value : values) {
        const auto [first, last] = std::equal_range(sorted.begin(), sorted.end(), value);
        ranks.push_back(static_cast<double>((first - sorted.begin()) + (last - sorted.begin()) + 1) / 2);
    }
    return ranks;
}

std::optional<Interval> bootstrapInterval(
    size_t size, const std::function<std::optional<double>(const std::vector<uint32_t>&)>& statistic) {
    Random random(1);
    std::vector<uint32_t> drawn(size);
    std::vector<double> values;
    for (int round = 0; round < 1000 && size > 0; ++round) {
        std::ranges::generate(drawn, [&] { return random.below(size); });
        if (const auto value = statistic(drawn)) values.push_back(*value);
    }
    if (values.empty()) return std::nullopt;
    std::ranges::sort(values);
    return Interval{values[values.size() / 40], values[values.size() - 1 - values.size() / 40]};
}

}  // namespace lexiscope
