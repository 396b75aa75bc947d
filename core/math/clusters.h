#pragma once

#include "core/math/matrix.h"

namespace lexiscope {

/// The cluster of each unit row by spherical k-means: the best of ten fixed starts, numbered from the largest.
std::vector<size_t> clustersOf(const Matrix& units, size_t count);

}  // namespace lexiscope
