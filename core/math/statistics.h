#pragma once

#include <optional>
#include <vector>

namespace lexiscope {

// Each is undefined for fewer than two pairs, or when one side never varies.
std::optional<double> pearson(const std::vector<double>& x, const std::vector<double>& y);
/// Tied values share their mean rank.
std::optional<double> spearman(const std::vector<double>& x, const std::vector<double>& y);

/// Ranks from 1, smallest first; tied values share their mean rank.
std::vector<double> meanRanks(const std::vector<double>& values);

}  // namespace lexiscope
