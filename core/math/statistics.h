#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

namespace lexiscope {

// Both correlations are undefined for fewer than two pairs, or if either variable is constant.
std::optional<double> pearson(const std::vector<double>& x, const std::vector<double>& y);
std::optional<double> spearman(const std::vector<double>& x, const std::vector<double>& y);

struct Interval {
    double low;
    double high;
};

/// Returns the 95% percentile interval over 1,000 seeded bootstrap samples. `statistic` receives the sampled indices.
std::optional<Interval> bootstrapInterval(
    size_t size, const std::function<std::optional<double>(const std::vector<uint32_t>&)>& statistic);

/// Returns ranks from 1, smallest value first. Tied values share their mean rank.
std::vector<double> meanRanks(const std::vector<double>& values);

/// Returns Wilson's 95% interval for a proportion. `successes` may include halves.
Interval wilsonInterval(double successes, size_t trials);

/// An ordinary least-squares fit, with an intercept.
struct LinearFit {
    /// `rows` has the predictors of each observation. Throws if they do not determine the slopes.
    LinearFit(const std::vector<std::vector<double>>& rows, const std::vector<double>& outcomes);

    std::vector<double> slopes;
    std::vector<double> errors;  ///< The standard error of each slope.
    double rSquared;
};

}  // namespace lexiscope
