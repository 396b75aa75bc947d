#pragma once

// The layouts of a panel whose weights have fewer than 32 bits. Each has the members of Singles, and packs a panel of
// floats with write().

#include <cmath>

#include "core/kernels/simd/tiles.h"

namespace lexiscope::kernels::LEXISCOPE_LEVEL {

using Words32 = uint32_t __attribute__((vector_size(lanes * 4)));
using Words16 = uint16_t __attribute__((vector_size(lanes * 2)));
using Bytes = int8_t __attribute__((vector_size(lanes)));

inline Floats widenFloat16(const char* from) {
#if defined(__AVX512F__)
    return _mm512_cvtph_ps(loadAs<__m256i>(from));
#elif defined(__F16C__)
    return _mm256_cvtph_ps(loadAs<__m128i>(from));
#elif defined(__aarch64__)
    return vcvt_f32_f16(loadAs<float16x4_t>(from));
#else
    const Words32 bits = __builtin_convertvector(loadAs<Words16>(from), Words32);
    const Words32 size = bits & 0x7FFF;
    const Floats magnitude = size < 0x400 ? __builtin_convertvector(size, Floats) * 0x1p-24F
                                          : reinterpret_cast<Floats>((size << 13) + (112 << 23));
    return reinterpret_cast<Floats>(reinterpret_cast<Words32>(magnitude) | (bits & 0x8000) << 16);
#endif
}

inline Floats widenBfloat16(const char* from) {
    return reinterpret_cast<Floats>(__builtin_convertvector(loadAs<Words16>(from), Words32) << 16);
}

struct Float16s : Singles {
    static constexpr size_t rowBytes = panelWidth * 2;

    static size_t bytes(size_t rows) { return rows * rowBytes; }
    static Floats weights(const char* rows, size_t row, size_t vector) {
        return widenFloat16(rows + row * rowBytes + vector * sizeof(Words16));
    }
    static void write(const float* panel, size_t rows, char* to) {
        for (size_t i = 0; i < rows * panelWidth; i += lanes) {
            const auto bits = loadAs<Words32>(panel + i);
            const Words32 size = bits & 0x7FFFFFFF;
            // Below 2⁻¹⁴ a float16 is a whole multiple of 2⁻²⁴, which adding 0.5 leaves in the low bits.
            const Words32 subnormal = reinterpret_cast<Words32>(reinterpret_cast<Floats>(size) + 0.5F) & 0x3FF;
            const Words32 half = (size < (113 << 23) ? subnormal : (size - (112 << 23)) >> 13) | (bits >> 16 & 0x8000);
            const Words16 narrow = __builtin_convertvector(half, Words16);
            std::memcpy(to + 2 * i, &narrow, sizeof narrow);
        }
    }
};

/// Each 32 bits hold a column's weights for an even row and the next, which is also the layout of Bfloat16Pairs.
struct Bfloat16s : Singles {
    static constexpr size_t rowBytes = panelWidth * 2;

    static size_t depth(size_t left) { return evenChunk(left, 2, deepestBlock / 2); }
    static size_t bytes(size_t rows) { return ceilDiv(rows, 2) * 2 * rowBytes; }
    static Floats weights(const char* rows, size_t row, size_t vector) {
        const auto pairs = loadAs<Words32>(rows + row / 2 * 2 * rowBytes + vector * sizeof(Floats));
        return reinterpret_cast<Floats>(row % 2 == 0 ? pairs << 16 : pairs & 0xFFFF0000);
    }
    static void write(const float* panel, size_t rows, char* to) {
        const auto nearest = [&](size_t row, size_t column) {
            const Words32 bits = row < rows ? loadAs<Words32>(panel + row * panelWidth + column) : Words32{};
            return (bits + 0x7FFF + (bits >> 16 & 1)) & 0xFFFF0000;
        };
        for (size_t row = 0; row < rows; row += 2) {
            for (size_t column = 0; column < panelWidth; column += lanes, to += sizeof(Words32)) {
                const Words32 pairs = nearest(row, column) >> 16 | nearest(row + 1, column);
                std::memcpy(to, &pairs, sizeof pairs);
            }
        }
    }
};

/// Absolute-maximum quantisation, in blocks of rows.
struct Int8s : Singles {
    static constexpr size_t rowBytes = panelWidth;
    static constexpr bool isScaled = true;
    static constexpr size_t blockRows = 128;

    static size_t depth(size_t left) { return std::min(left, blockRows); }
    static size_t bytes(size_t rows) { return rows * rowBytes + ceilDiv(rows, blockRows) * scaleBytes<Int8s>; }
    static Floats weights(const char* rows, size_t row, size_t vector) {
        const char* from = rows + row * rowBytes + vector * sizeof(Bytes);
#if defined(__AVX512F__)
        return _mm512_cvtepi32_ps(_mm512_cvtepi8_epi32(loadAs<__m128i>(from)));
#elif defined(__AVX2__)
        return _mm256_cvtepi32_ps(_mm256_cvtepi8_epi32(_mm_cvtsi64_si128(loadAs<int64_t>(from))));
#elif defined(__aarch64__)
        return vcvtq_f32_s32(vmovl_s16(vget_low_s16(vmovl_s8(vcreate_s8(loadAs<uint32_t>(from))))));
#else
        return __builtin_convertvector(__builtin_convertvector(loadAs<Bytes>(from), Ints), Floats);
#endif
    }
    static void write(const float* panel, size_t rows, char* to) {
        for (size_t first = 0; first < rows; first += blockRows) {
            const size_t count = depth(rows - first);
            for (size_t column = 0; column < panelWidth; column += lanes) {
                const float* from = panel + first * panelWidth + column;
                Floats largest = Floats{} + 1e-30F;
                for (size_t row = 0; row < count; ++row) {
                    const auto size = reinterpret_cast<Floats>(loadAs<Words32>(from + row * panelWidth) & 0x7FFFFFFF);
                    largest = size > largest ? size : largest;
                }
                const Floats scale = largest / 127.0F;
                const Floats inverse = 127.0F / largest;
                std::memcpy(to + bytes(first) + column * sizeof(float), &scale, sizeof scale);
                for (size_t row = 0; row < count; ++row) {
                    // Adding 1.5 · 2²³ rounds a number and leaves it in the low bits.
                    const Bytes whole = __builtin_convertvector(
                        reinterpret_cast<Ints>(load(from + row * panelWidth) * inverse + 12582912.0F), Bytes);
                    std::memcpy(to + bytes(first) + scaleBytes<Int8s> + row * rowBytes + column, &whole, sizeof whole);
                }
            }
        }
    }
};

}  // namespace lexiscope::kernels::LEXISCOPE_LEVEL
