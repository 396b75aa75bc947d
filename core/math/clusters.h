#pragma once

#include "core/math/matrix.h"

namespace lexiscope {

/// Assigns each unit-length row a cluster by spherical k-means, keeping the best of ten runs. Cluster 0 is largest.
std::vector<size_t> clustersOf(const Matrix& units, size_t count);

}  // namespace lexiscope
