#include "core/nn/muon.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/base/per_thread.h"
#include "core/kernels/kernels.h"
#include "core/kernels/neural.h"
#include "core/kernels/products.h"

namespace lexiscope::nn {

void orthogonalise(float* matrix, size_t rows, size_t columns) {
    // Each iteration maps a singular value s to a·s + b·s³ + c·s⁵, which is steep at 0 and stays near 1 once there.
    constexpr float a = 3.4445F;
    constexpr float b = -4.775F;
    constexpr float c = 2.0315F;
    constexpr int iterations = 5;
    const size_t size = rows * columns;
    const size_t side = std::min(rows, columns);
    static PerThread<std::vector<float>> scratches;
    std::vector<float>& scratch = scratches.localData();
    scratch.resize(size + 2 * side * side);
    float* x = matrix;
    float* next = scratch.data();
    float* gram = next + size;
    float* polynomial = gram + side * side;

    kernels::scale(x, 1 / (std::sqrt(kernels::dot(x, x, size)) + 1e-20F), size);
    for (int iteration = 0; iteration < iterations; ++iteration) {
        const kernels::View whole{x, rows, columns};
        const kernels::View wide = rows <= columns ? whole : whole.transposed();
        // A = X · Xᵀ is symmetric, so only the blocks on and below its diagonal are computed. It is (side, side).
        constexpr size_t block = 48;
        for (size_t first = 0; first < side; first += block) {
            const size_t count = std::min(block, side - first);
            kernels::matmul(wide.someRows(first, side - first), wide.someRows(first, count).transposed(),
                            {gram + first * side + first, side});
        }
        for (size_t row = 0; row < side; ++row) {
            for (size_t column = row + 1; column < side; ++column)
                gram[row * side + column] = gram[column * side + row];
        }
        // X = (a·I + b·A + c·A²) · X
        kernels::matmul({gram, side, side}, {gram, side, side}, {polynomial, side});
        kernels::scale(polynomial, c, side * side);
        kernels::addScaled(polynomial, b, gram, side * side);
        for (size_t i = 0; i < side; ++i) polynomial[i * side + i] += a;
        const kernels::View factor{polynomial, side, side};
        kernels::matmul(rows <= columns ? factor : whole, rows <= columns ? whole : factor, {next, columns});
        std::swap(x, next);
    }
    if (x != matrix) std::copy_n(x, size, matrix);
}

void muonUpdate(const MuonStep& step, float* gradient, float* momentum, float* weights) {
    constexpr float momentumDecay = 0.95F;
    const size_t size = step.rows * step.columns;
    kernels::combine(gradient, momentumDecay, momentum, momentum, size);
    kernels::addScaled(gradient, momentumDecay, momentum, size);
    orthogonalise(gradient, step.rows, step.columns);
    const float stepSize = 0.1F * std::sqrt(static_cast<float>(std::max(step.rows, step.columns)));
    kernels::scale(weights, 1 - step.learningRate * step.weightDecay, size);
    kernels::addScaled(weights, -step.learningRate * stepSize, gradient, size);
}

}  // namespace lexiscope::nn
