#pragma once

// Matrix products. Operands are read in place through their strides, so a transpose or one attention head costs no
// copy.

#include "core/kernels/kernels.h"

namespace lexiscope::kernels {

/// A non-owning view of a matrix. One of its two strides must be 1.
struct View {
    const float* data;
    size_t rows;
    size_t columns;
    size_t rowStride = columns;
    size_t columnStride = 1;

    const float* at(size_t row, size_t column) const { return data + row * rowStride + column * columnStride; }
    View transposed() const { return {data, columns, rows, columnStride, rowStride}; }
    View someRows(size_t first, size_t count) const { return {at(first, 0), count, columns, rowStride, columnStride}; }
    View someColumns(size_t first, size_t count) const { return {at(0, first), rows, count, rowStride, columnStride}; }
};

/// The output of a product, and an addend: nothing, the output itself, or one row of biases with stride 0.
struct Destination {
    float* data;
    size_t stride;
    const float* addend = nullptr;
    size_t addendStride = 0;

    static Destination adding(float* data, size_t stride) { return {data, stride, data, stride}; }
    // Inlining it keeps the linker from sharing one kernel build's copy with the others.
    [[gnu::always_inline]] Destination from(size_t row, size_t column) const {
        return {data + row * stride + column, stride,
                addend != nullptr ? addend + row * addendStride + column : nullptr, addendStride};
    }
};

/// Computes out = a · b + addend on the calling thread: (M, K) · (K, N) → (M, N). A large product is rounded as
/// setMatmulPrecision() says.
extern Kernel<void(const View& a, const View& b, const Destination& out)> matmul;

}  // namespace lexiscope::kernels
