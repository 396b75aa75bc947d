#include <Eigen/Core>

#include "core/kernels/kernels.h"

namespace lexiscope::kernels {

void multiplyTransposed(const float* a, const float* b, size_t m, size_t n, size_t k, float* out, size_t outStride) {
    using Rows = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
    const auto size = [](size_t value) { return static_cast<Eigen::Index>(value); };
    Eigen::Map<Rows, 0, Eigen::OuterStride<>>(out, size(m), size(n), size(outStride)).noalias() =
        Eigen::Map<const Rows>(a, size(m), size(k)) * Eigen::Map<const Rows>(b, size(n), size(k)).transpose();
}

}  // namespace lexiscope::kernels
