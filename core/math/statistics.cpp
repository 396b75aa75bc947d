#include "core/math/statistics.h"

#include <Eigen/LU>
#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/error.h"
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

Interval wilsonInterval(double successes, size_t trials) {
    constexpr double z = 1.959964;
    const auto n = static_cast<double>(trials);
    const double centre = (successes + z * z / 2) / (n + z * z);
    const double reach = z * std::sqrt(successes * (n - successes) / n + z * z / 4) / (n + z * z);
    return {std::max(0.0, centre - reach), std::min(1.0, centre + reach)};
}

LinearFit::LinearFit(const std::vector<std::vector<double>>& rows, const std::vector<double>& outcomes) {
    const Eigen::Index count = std::ssize(rows);
    const Eigen::Index width = rows.empty() ? 0 : std::ssize(rows.front());
    if (count <= width + 1) throw Error("There are too few observations for a regression.");
    Eigen::MatrixXd x(count, width);
    for (Eigen::Index i = 0; i < count; ++i) x.row(i) = Eigen::RowVectorXd::Map(rows[i].data(), width);
    // Centring both sides takes the place of the intercept.
    x.rowwise() -= x.colwise().mean().eval();
    Eigen::VectorXd y = Eigen::VectorXd::Map(outcomes.data(), count);
    y.array() -= y.mean();
    const Eigen::FullPivLU<Eigen::MatrixXd> normal(x.transpose() * x);
    if (!normal.isInvertible() || y.squaredNorm() == 0)
        throw Error("The regression has no single answer, as a variable is constant or repeats another.");
    const Eigen::MatrixXd inverse = normal.inverse();
    const Eigen::VectorXd fitted = inverse * (x.transpose() * y);
    const double unexplained = (y - x * fitted).squaredNorm();
    rSquared = 1 - unexplained / y.squaredNorm();
    for (Eigen::Index i = 0; i < width; ++i) {
        slopes.push_back(fitted[i]);
        errors.push_back(std::sqrt(inverse(i, i) * unexplained / static_cast<double>(count - width - 1)));
    }
}

}  // namespace lexiscope
