#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

namespace lexiscope {

// Each is undefined for fewer than two pairs, or when one side never varies.
std::optional<double> pearson(const std::vector<double>& x, const std::vector<double>& y);
/// Tied values share their mean rank.
std::optional<double> spearman(const std::vector<double>& x, const std::vector<double>& y);

struct Interval {
    double low;
    double high;
};

/// The middle 95% of a statistic over 1,000 fixed resamplings of `size` items, each given as the places drawn.
std::optional<Interval> bootstrapInterval(
    size_t size, const std::function<std::optional<double>(const std::vector<uint32_t>&)>& statistic);

/// Ranks from 1, smallest first; tied values share their mean rank.
std::vector<double> meanRanks(const std::vector<double>& values);

}  // namespace lexiscope
