#pragma once

// Arithmetic on raw buffers. This library is built once per instruction set, so its interface uses only plain data.

#include <cstddef>
#include <cstdint>

#define LEXISCOPE_KERNEL __attribute__((visibility("default")))

namespace lexiscope::kernels {

/// Returns the instruction set of the build that was loaded.
LEXISCOPE_KERNEL const char* instructionSet();

LEXISCOPE_KERNEL float dot(const float* a, const float* b, size_t size);

/// Returns the index of the first maximum.
LEXISCOPE_KERNEL size_t argmax(const float* x, size_t size);

/// y += scale * x
LEXISCOPE_KERNEL void addScaled(float* y, float scale, const float* x, size_t size);

/// Computes out[r] = query · rows[r] in integer arithmetic. It is fastest when `size` is a multiple of 64.
LEXISCOPE_KERNEL void dotByteRows(const int16_t* query, const int8_t* rows, size_t count, size_t size, float* out);

}  // namespace lexiscope::kernels
