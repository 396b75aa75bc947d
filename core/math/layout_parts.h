// What t-SNE and UMAP share.
#pragma once

#include <cmath>

#include "core/base/random.h"
#include "core/math/layouts.h"
#include "core/math/sparse_matrix.h"

namespace lexiscope {

/// Weights each link by exp(−sharpness · (distance − the item's least)). Each item gets the sharpness at which
/// `measure(weights)`, which must fall as sharpness rises, comes to `target`. The measure may rescale the weights.
/// A link and its reverse then both get `join(one, other)`.
SparseMatrix affinities(const NeighbourGraph& graph, const std::function<double(std::span<float>)>& measure,
                        double target, float (*join)(float, float));

/// Scales the points to a root mean square of `size` along x, and moves each by up to `jitter` times that.
void prepareStart(std::vector<Point>& points, float size, float jitter, Random& random);

}  // namespace lexiscope
