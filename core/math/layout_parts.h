// The steps that t-SNE and UMAP share.
#pragma once

#include <cmath>

#include "core/base/random.h"
#include "core/math/layouts.h"
#include "core/math/sparse_matrix.h"

namespace lexiscope {

/// Weights each edge by exp(−precision · (distance − the item's smallest distance)). A binary search finds each item's
/// precision at which `measure(weights)` equals `target`. The measure must fall as precision rises, and may rescale the
/// weights. An edge and its reverse then both get the weight `join(one, other)`.
SparseMatrix affinities(const NeighbourGraph& graph, const std::function<double(std::span<float>)>& measure,
                        double target, float (*join)(float, float));

/// Scales the points to a root mean square of `size` along x, and moves each by up to `jitter` times that.
void prepareStart(std::vector<Point>& points, float size, float jitter, Random& random);

}  // namespace lexiscope
