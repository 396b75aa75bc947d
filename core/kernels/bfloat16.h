#pragma once

// Packs two bfloat16 numbers into the 32 bits of one float, so that the matmul code can move a pair as one value.

#include "core/kernels/products.h"
#include "core/kernels/simd.h"

namespace lexiscope::kernels {

// x86-64-v4 does not guarantee these instructions, so they are written in assembly and guarded by hasBfloat16().
#if defined(__AVX512F__)
/// Returns sums + a.first · b.first + a.second · b.second.
inline Floats addPairProducts(Floats sums, float a, Floats b) {
    asm("vdpbf16ps %2, %1, %0" : "+v"(sums) : "v"(_mm512_set1_ps(a)), "v"(b));
    return sums;
}

/// Returns all lanes of `low` and then all lanes of `high`, rounded to the nearest bfloat16.
inline Floats rounded(Floats low, Floats high) {
    asm("vcvtne2ps2bf16 %0, %1, %0" : "+v"(low) : "v"(high));
    return low;
}

/// Returns a vector whose lane i holds the bfloat16 pair (first[i], second[i]).
inline Floats interleaved(Floats first, Floats second) {
    const Ints indices = Ints{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15} * 0x10001 + (16 << 16);
    return reinterpret_cast<Floats>(_mm512_permutexvar_epi16(reinterpret_cast<__m512i>(indices),
                                                             reinterpret_cast<__m512i>(rounded(first, second))));
}

/// Packs neighbouring columns into bfloat16 pairs, padding an odd last column with zero: (R, C) → (R, ⌈C / 2⌉). The
/// result is stored in `buffer` with the orientation of `x`; `buffer` needs one SIMD vector of spare room.
inline View paired(const View& x, float* buffer) {
    const size_t pairs = (x.columns + 1) / 2;
    if (x.columnStride == 1) {
        for (size_t row = 0; row < x.rows; ++row) {
            const float* from = x.at(row, 0);
            const auto part = [&](size_t first) {
                return first + lanes <= x.columns ? load(from + first)
                       : first < x.columns        ? Partial{first, x.columns - first}(from)
                                                  : Floats{};
            };
            for (size_t k = 0; k < x.columns; k += 2 * lanes)
                store(buffer + row * pairs + k / 2, rounded(part(k), part(k + lanes)));
        }
        return {buffer, x.rows, pairs};
    }
    for (size_t k = 0; k < x.columns; k += 2) {
        sweep(x.rows, [&](auto at) {
            at.put(buffer + k / 2 * x.rows,
                   interleaved(at(x.at(0, k)), k + 1 < x.columns ? at(x.at(0, k + 1)) : Floats{}));
        });
    }
    return {buffer, x.rows, pairs, 1, x.rows};
}
#endif

}  // namespace lexiscope::kernels
