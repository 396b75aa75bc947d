#pragma once

#include <cstddef>

namespace lexiscope::kernels {

/// What a large matrix product rounds its operands to. Its result is float32 in every case.
enum class Precision {
    Float32,
    Bfloat16,
    Int16,  ///< Whole numbers of 12 bits or more, times a scale that up to 512 numbers of a row or a column share.
};

/// A product is large if each of its sizes is at least this. In a smaller one, the rounding costs what it saves.
constexpr size_t largeProductSize = 48;

/// Returns whether both the processor and this build of the kernels can multiply in bfloat16.
bool hasBfloat16();
Precision fastestPrecision();

/// Sets the precision of this thread's products. Bfloat16 counts as Float32 unless hasBfloat16().
void setMatmulPrecision(Precision precision);
Precision matmulPrecision();

}  // namespace lexiscope::kernels
