#pragma once

// A right-hand matrix that is used many times is packed once, in the order in which a product reads it. Its weights may
// stay in 16 or 8 bits, since a product widens them to float32 as it goes.

#include "core/kernels/products.h"

namespace lexiscope::kernels {

enum class Format {
    Float32,
    Float16,
    Bfloat16,
    Int8,  ///< Whole numbers from −127 to 127, times a scale that up to 128 weights of a column share.
};

/// Returns the size of a packed matrix, which is a multiple of four.
extern Kernel<size_t(Format format, size_t rows, size_t columns)> packedBytes;

/// A non-owning view of a packed (rows, columns) matrix.
struct Packed {
    const char* data = nullptr;
    Format format = Format::Float32;
    size_t rows = 0;
    size_t columns = 0;
    /// Whether a lower precision was asked for. With Bfloat16, the left operand is then rounded too if hasBfloat16(),
    /// as it also is on a thread whose precision is Bfloat16.
    bool rounds = false;

    /// `first` must be a multiple of 32.
    Packed someColumns(size_t first, size_t count) const {
        return {data + packedBytes(format, rows, first), format, rows, count, rounds};
    }
};

/// Writes b to `to`, rounded to the format. For Float16, each value must already be one that it can hold.
extern Kernel<void(const View& b, Format format, char* to)> pack;
/// Computes out = a · b + addend. The rows of `a` must be contiguous. A row of the result is the same to the last bit
/// however many rows `a` has.
extern Kernel<void(const View& a, const Packed& b, const Destination& out)> matmulPacked;
/// Computes out = a · bᵀ + addend: (M, N) · (K, N)ᵀ → (M, K).
extern Kernel<void(const View& a, const Packed& b, const Destination& out)> matmulTransposed;
extern Kernel<void(const Packed& b, size_t column, float* out)> unpackColumn;
/// Converts an ordinary array of Float32, Float16 or Bfloat16 numbers to floats.
extern Kernel<void(Format format, const char* from, size_t count, float* to)> widen;

}  // namespace lexiscope::kernels
