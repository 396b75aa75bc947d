#pragma once

// Arithmetic on raw buffers. This library is built once per instruction set, so only pointers and sizes cross its edge.

#include <cstddef>
#include <cstdint>

#define LEXISCOPE_KERNEL __attribute__((visibility("default")))

namespace lexiscope::kernels {

/// The instruction set of the copy that was loaded.
LEXISCOPE_KERNEL const char* instructionSet();

LEXISCOPE_KERNEL float dot(const float* a, const float* b, size_t size);

/// The first such place.
LEXISCOPE_KERNEL size_t argmax(const float* x, size_t size);

/// y += scale * x
LEXISCOPE_KERNEL void addScaled(float* y, float scale, const float* x, size_t size);

/// out[r] = query · rows[r], in whole numbers. It is fastest when `size` is a multiple of 64.
LEXISCOPE_KERNEL void dotByteRows(const int16_t* query, const int8_t* rows, size_t count, size_t size, float* out);

}  // namespace lexiscope::kernels
