#pragma once

// Arithmetic on raw buffers. Each kernel is built once per instruction set, so its interface uses only plain data.

#include <cstddef>
#include <cstdint>

namespace lexiscope::kernels {

/// A kernel is called like a function. It points to the build that suits this processor.
template <typename Signature>
using Kernel = Signature* const;

extern Kernel<float(const float* a, const float* b, size_t size)> dot;

/// Returns the index of the first maximum.
extern Kernel<size_t(const float* x, size_t size)> argmax;

/// y += scale * x
extern Kernel<void(float* y, float scale, const float* x, size_t size)> addScaled;

/// Computes out[r] = query · rows[r] in integer arithmetic, for a query within ±32,000. It is fastest when `size` is a
/// multiple of 64.
extern Kernel<void(const int16_t* query, const int8_t* rows, size_t count, size_t size, float* out)> dotByteRows;

}  // namespace lexiscope::kernels
