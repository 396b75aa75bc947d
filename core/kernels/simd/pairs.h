#pragma once

// Two numbers of 16 bits fit into the 32 bits of one float, and one instruction multiplies two such pairs and adds both
// products. A product of paired operands therefore runs through the ordinary tiles at half their depth.

#include <cmath>

#include "core/kernels/simd/tiles.h"

namespace lexiscope::kernels::LEXISCOPE_LEVEL {

using Shorts = int16_t __attribute__((vector_size(sizeof(Floats))));

// x86-64-v4 does not guarantee these instructions, so they are written in assembly and guarded by hasBfloat16().
#if defined(__AVX512F__)
#define LEXISCOPE_BFLOAT16_PAIRS
struct Bfloat16Pairs : Singles {
    static Floats add(Floats sums, float a, Floats b) {
        asm("vdpbf16ps %2, %1, %0" : "+v"(sums) : "v"(_mm512_set1_ps(a)), "v"(b));
        return sums;
    }
    /// Returns all lanes of `low` and then all lanes of `high`, rounded to 16 bits.
    static Floats consecutive(Floats low, Floats high, Floats /*factor*/) {
        asm("vcvtne2ps2bf16 %0, %1, %0" : "+v"(low) : "v"(high));
        return low;
    }
    /// Returns a vector whose lane i holds the pair (first[i], second[i]).
    static Floats interleaved(Floats first, Floats second, Floats factor) {
        const Ints indices = Ints{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15} * 0x10001 + (16 << 16);
        return reinterpret_cast<Floats>(_mm512_permutexvar_epi16(
            reinterpret_cast<__m512i>(indices), reinterpret_cast<__m512i>(consecutive(first, second, factor))));
    }
};
#elif defined(__ARM_FEATURE_BF16_VECTOR_ARITHMETIC)
#define LEXISCOPE_BFLOAT16_PAIRS
struct Bfloat16Pairs : Singles {
    static Floats add(Floats sums, float a, Floats b) {
        return vbfdotq_f32(sums, vreinterpretq_bf16_f32(vdupq_n_f32(a)), vreinterpretq_bf16_f32(b));
    }
    static Floats consecutive(Floats low, Floats high, Floats /*factor*/) {
        return vreinterpretq_f32_bf16(vcvtq_high_bf16_f32(vcvtq_low_bf16_f32(low), high));
    }
    static Floats interleaved(Floats first, Floats second, Floats factor) {
        const auto both = reinterpret_cast<Shorts>(consecutive(first, second, factor));
        return reinterpret_cast<Floats>(__builtin_shufflevector(both, both, 0, 4, 1, 5, 2, 6, 3, 7));
    }
};
#endif

/// Dynamic fixed point (Das et al. 2018). A tile's sums hold 32-bit whole numbers until its end, where they are
/// multiplied by the scales of their row and their column. A row's scale follows its last pair.
struct Int16Pairs : Singles {
    static constexpr bool isScaled = true;
    static constexpr bool prefetches = false;

    static Floats add(Floats sums, float a, Floats b) {
#if defined(__AVX2__)
        // In assembly, since the compiler would regroup the additions and run out of registers.
        Floats products;
        asm("vpmaddwd %3, %2, %1\n\tvpaddd %1, %0, %0" : "+v"(sums), "=&v"(products) : "v"(broadcast(a)), "v"(b));
        return sums;
#else
        const auto left = reinterpret_cast<Ints>(broadcast(a));
        const auto right = reinterpret_cast<Ints>(b);
        return reinterpret_cast<Floats>(reinterpret_cast<Ints>(sums) + (left << 16 >> 16) * (right << 16 >> 16) +
                                        (left >> 16) * (right >> 16));
#endif
    }
    static Floats finished(Floats sums, const float* afterRow) {
        return __builtin_convertvector(reinterpret_cast<Ints>(sums), Floats) * *afterRow;
    }

    /// Adding 1.5 · 2²³ rounds a number and leaves it in the low bits.
    static Ints whole(Floats x, Floats factor) {
        return reinterpret_cast<Ints>(x * factor + 12582912.0F);
    }
    static Floats consecutive(Floats low, Floats high, Floats factor) {
        return [&]<size_t... I>(std::index_sequence<I...>) {
            return reinterpret_cast<Floats>(__builtin_shufflevector(reinterpret_cast<Shorts>(whole(low, factor)),
                                                                    reinterpret_cast<Shorts>(whole(high, factor)),
                                                                    (2 * I)...));
        }
        (std::make_index_sequence<2 * lanes>());
    }
    static Floats interleaved(Floats first, Floats second, Floats factor) {
        return reinterpret_cast<Floats>((whole(first, factor) & 0xFFFF) | whole(second, factor) << 16);
    }
};

/// Keeps the greatest magnitude in each lane. It compares bits, so that a NaN wins and goes on to spoil the result.
struct Magnitudes {
    void add(Floats x) {
        const Ints size = reinterpret_cast<Ints>(x) & 0x7FFFFFFF;
        bits = size > bits ? size : bits;
    }
    /// Gives every lane the greatest of them all.
    void spread() { bits = greatestLane(bits); }
    Floats values() const { return reinterpret_cast<Floats>(bits); }

    Ints bits = reinterpret_cast<Ints>(Floats{} + 1e-30F);
};

/// Returns the largest whole number whose square can be added `depth` times within 31 bits.
inline float largestWhole(size_t depth) {
    return std::min(32767.0F, std::floor(std::sqrt(0x1p31F / static_cast<float>(depth + 1))));
}

/// Pairs the neighbouring columns of an `x` whose rows are contiguous: (R, C) → (R, ⌈C / 2⌉), with rows `stride` apart.
/// Any scale follows its row. `to` needs one SIMD vector of spare room.
template <typename Layout>
void pairAlongRows(const View& x, float* to, size_t stride) {
    const size_t columns = x.columns;
    const size_t whole = columns / (2 * lanes) * 2 * lanes;
    const float largest = largestWhole(columns);
    for (size_t row = 0; row < x.rows; ++row, to += stride) {
        const float* from = x.at(row, 0);
        const Floats restLow = Partial{whole, std::min(lanes, columns - whole)}(from);
        const Floats restHigh =
            columns - whole > lanes ? Partial{whole + lanes, columns - whole - lanes}(from) : Floats{};
        Magnitudes greatest;
        if constexpr (Layout::isScaled) {
            Magnitudes other;
            for (size_t k = 0; k < whole; k += 2 * lanes) {
                greatest.add(load(from + k));
                other.add(load(from + k + lanes));
            }
            for (const Floats each : {restLow, restHigh, other.values()}) greatest.add(each);
            greatest.spread();
        }
        const Floats factor = broadcast(largest / greatest.values()[0]);
        for (size_t k = 0; k < whole; k += 2 * lanes)
            store(to + k / 2, Layout::consecutive(load(from + k), load(from + k + lanes), factor));
        if (whole < columns) store(to + whole / 2, Layout::consecutive(restLow, restHigh, factor));
        if constexpr (Layout::isScaled) to[(columns + 1) / 2] = greatest.values()[0] / largest;
    }
}

/// Pairs the neighbouring rows of an `x` whose rows are contiguous and at most `Vectors` SIMD vectors wide:
/// (R, C) → (⌈R / 2⌉, Vectors · lanes), padded with zeros. Each column's scale, if any, goes to `scales`.
template <typename Layout, size_t Vectors>
void pairDownColumns(const View& x, float* to, float* scales) {
    const auto pairAll = [=, rows = x.rows, data = x.data, stride = x.rowStride](auto read) {
        Floats factors[Vectors]{};
        if constexpr (Layout::isScaled) {
            Magnitudes greatest[Vectors];
            for (size_t row = 0; row < rows; ++row) {
                for (size_t v = 0; v < Vectors; ++v) greatest[v].add(read(data + row * stride, v));
            }
            for (size_t v = 0; v < Vectors; ++v) {
                factors[v] = largestWhole(rows) / greatest[v].values();
                store(scales + v * lanes, greatest[v].values() / largestWhole(rows));
            }
        }
        for (size_t row = 0; row < rows; row += 2) {
            for (size_t v = 0; v < Vectors; ++v)
                store(to + (row / 2 * Vectors + v) * lanes,
                      Layout::interleaved(read(data + row * stride, v),
                                          row + 1 < rows ? read(data + (row + 1) * stride, v) : Floats{}, factors[v]));
        }
    };
    if (x.columns == Vectors * lanes) return pairAll([](const float* row, size_t v) { return load(row + v * lanes); });
    pairAll([columns = x.columns](const float* row, size_t v) {
        return v * lanes < columns ? Partial{v * lanes, std::min(lanes, columns - v * lanes)}(row) : Floats{};
    });
}

/// Pairs at most `groupRows` rows of a left operand into `to`, which holds groupRows · (⌈C / 2⌉ + 1) floats and one
/// SIMD vector more.
template <typename Layout>
View pairedGroup(const View& a, float* to) {
    const size_t pairs = ceilDiv(a.columns, 2);
    if (a.columnStride == 1) {
        pairAlongRows<Layout>(a, to, pairs + 1);
        return {to, a.rows, pairs, pairs + 1};
    }
    pairDownColumns<Layout, groupRows / lanes>(a.transposed(), to, to + pairs * groupRows);
    return {to, a.rows, pairs, 1, groupRows};
}

/// Packs at most `panelWidth` columns and 2 · `deepestBlock` rows of a right operand as a block of Layout.
template <typename Layout>
void packPairedPanel(const View& b, float* block) {
    float* const panel = block + scaleBytes<Layout> / sizeof(float);
    if (b.columnStride == 1) return pairDownColumns<Layout, 2>(b, panel, block);
    const size_t pairs = ceilDiv(b.rows, 2);
    const size_t stride = ceilDiv(pairs + 1, lanes) * lanes;
    float* const rows = groupBuffer();
    pairAlongRows<Layout>(b.transposed(), rows, stride);
    packPanel(View{rows, b.columns, pairs, stride}.transposed(), panel);
    for (size_t column = 0; Layout::isScaled && column < panelWidth; ++column)
        block[column] = column < b.columns ? rows[column * stride + pairs] : 0;
}

}  // namespace lexiscope::kernels::LEXISCOPE_LEVEL
