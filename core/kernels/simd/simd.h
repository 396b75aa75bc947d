#pragma once

// The widest vector of floats that this copy of the kernels is built for, in the compiler's portable vector syntax.

#if defined(__AVX2__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

namespace lexiscope::kernels::LEXISCOPE_LEVEL {

#if defined(__AVX512F__)
constexpr size_t lanes = 16;
#elif defined(__AVX2__)
constexpr size_t lanes = 8;
#else
constexpr size_t lanes = 4;
#endif

#if defined(__AVX512F__) || defined(__aarch64__)
constexpr size_t registers = 32;
#else
constexpr size_t registers = 16;
#endif

using Floats = float __attribute__((vector_size(lanes * sizeof(float))));
using Ints = int32_t __attribute__((vector_size(lanes * sizeof(float))));

/// Reads a vector from any address.
template <typename Vector>
inline Vector loadAs(const void* from) {
    Vector value;
    std::memcpy(&value, from, sizeof value);
    return value;
}

inline Floats load(const float* from) {
    return loadAs<Floats>(from);
}

inline void store(float* to, Floats value) {
    std::memcpy(to, &value, sizeof value);
}

/// Copies the bits of `value` to every lane, whatever number they stand for.
inline Floats broadcast(float value) {
    return [=]<size_t... Lane>(std::index_sequence<Lane...>) {
        return Floats{(static_cast<void>(Lane), value)...};
    }
    (std::make_index_sequence<lanes>());
}

/// Returns a · b + c, rounded in the same way wherever it is used. The compiler fuses a plain expression only at times.
inline Floats multiplyAdd(Floats a, Floats b, Floats c) {
#if defined(__AVX512F__)
    return _mm512_fmadd_ps(a, b, c);
#elif defined(__AVX2__)
    return _mm256_fmadd_ps(a, b, c);
#elif defined(__aarch64__)
    return vfmaq_f32(c, a, b);
#else
    return a * b + c;
#endif
}

// Array accessors that let one loop body serve whole and partial vectors: at(array) loads, at.put(array, v) stores.
struct Whole {
    static constexpr size_t count = lanes;
    size_t offset;

    Floats operator()(const float* array, float /*beyond*/ = 0) const { return load(array + offset); }
    void put(float* array, Floats value) const { store(array + offset, value); }
};

struct Partial {
    size_t offset;
    size_t count;

#if defined(__AVX512F__)
    __mmask16 mask() const {
        return (1U << count) - 1;
    }
    Floats operator()(const float* array, float beyond = 0) const {
        return _mm512_mask_loadu_ps(Floats{} + beyond, mask(), array + offset);
    }
    void put(float* array, Floats value) const {
        _mm512_mask_storeu_ps(array + offset, mask(), value);
    }
#elif defined(__AVX2__)
    Ints mask() const {
        return Ints{0, 1, 2, 3, 4, 5, 6, 7} < static_cast<int32_t>(count);
    }
    Floats operator()(const float* array, float beyond = 0) const {
        return mask() != 0 ? Floats(_mm256_maskload_ps(array + offset, reinterpret_cast<__m256i>(mask()))) : beyond;
    }
    void put(float* array, Floats value) const {
        _mm256_maskstore_ps(array + offset, reinterpret_cast<__m256i>(mask()), value);
    }
#else
    Floats operator()(const float* array, float beyond = 0) const {
        Floats value = Floats{} + beyond;
        std::memcpy(&value, array + offset, count * sizeof(float));
        return value;
    }
    void put(float* array, Floats value) const {
        std::memcpy(array + offset, &value, count * sizeof(float));
    }
#endif
};

/// Calls `work(at)` for each vector of an array, the last of which may be partial.
template <typename Work>
__attribute__((always_inline, flatten)) inline void sweep(size_t size, Work work) {
    size_t i = 0;
    for (; i + lanes <= size; i += lanes) work(Whole{i});
    if (i < size) work(Partial{i, size - i});
}

/// Returns, in each block of 2 * Width lanes, the lower (or upper) half of a's block followed by that of b's block.
template <size_t Width, bool Upper, size_t... Lane>
inline Floats halves(Floats a, Floats b, std::index_sequence<Lane...> /*lanes*/) {
    return __builtin_shufflevector(a, b,
                                   (((Lane & Width) != 0 ? lanes + Lane - Width : Lane) + (Upper ? Width : 0))...);
}

/// Swaps the two halves of each block of 2 * Width lanes.
template <size_t Width, typename Vector, size_t... Lane>
inline Vector swapped(Vector x, std::index_sequence<Lane...> /*lanes*/) {
    return __builtin_shufflevector(x, x, (Lane ^ Width)...);
}

template <size_t Width = 1>
inline void transpose(Floats (&rows)[lanes]) {
    if constexpr (Width < lanes) {
        constexpr auto all = std::make_index_sequence<lanes>();
#pragma GCC unroll 16
        for (size_t i = 0; i < lanes; ++i) {
            if ((i & Width) != 0) continue;
            const Floats lower = halves<Width, false>(rows[i], rows[i + Width], all);
            rows[i + Width] = halves<Width, true>(rows[i], rows[i + Width], all);
            rows[i] = lower;
        }
        transpose<2 * Width>(rows);
    }
}

/// One step of a transposing sum: halves the partial sums of a and of b, and packs both into one vector.
template <size_t Width>
inline Floats foldPair(Floats a, Floats b) {
    constexpr auto all = std::make_index_sequence<lanes>();
    return halves<Width, false>(a, b, all) + halves<Width, true>(a, b, all);
}

/// Lane i of the result is the sum of all lanes of `vectors[i]`, for i < Count: far cheaper than Count separate sums.
template <size_t Count, size_t Width = 1>
inline Floats sumEach(const Floats* vectors) {
    if constexpr (Width == lanes) {
        return vectors[0];
    } else {
        Floats folded[(Count + 1) / 2];
#pragma GCC unroll 16
        for (size_t i = 0; i < Count; i += 2)
            folded[i / 2] = foldPair<Width>(vectors[i], vectors[i + 1 < Count ? i + 1 : i]);
        return sumEach<(Count + 1) / 2, Width * 2>(folded);
    }
}

inline float sum(Floats value) {
    return sumEach<1>(&value)[0];
}

/// Gives every lane the greatest of them all.
template <size_t Width = 1, typename Vector>
inline Vector greatestLane(Vector x) {
    if constexpr (Width == lanes) {
        return x;
    } else {
        const Vector other = swapped<Width>(x, std::make_index_sequence<lanes>());
        return greatestLane<2 * Width>(other > x ? other : x);
    }
}

/// e^x to about two units in the last place. Arguments are clamped to where the result is a normal float.
inline Floats exp(Floats x) {
    x = x < -87.0F ? -87.0F : x;
    x = x > 87.0F ? 87.0F : x;
    // x = n ln 2 + r. Adding 1.5 * 2^23 rounds n and leaves it in the low bits.
    const Floats shifted = x * 1.44269504F + 12582912.0F;
    const Floats n = shifted - 12582912.0F;
    const Floats r = x - n * 0.693359375F + n * 2.12194440e-4F;
    const Floats series =
        1.0F + r * (1.0F + r * (1 / 2.0F + r * (1 / 6.0F + r * (1 / 24.0F + r * (1 / 120.0F + r * (1 / 720.0F))))));
    return series * reinterpret_cast<Floats>((reinterpret_cast<Ints>(shifted) << 23) + (127 << 23));
}

inline Floats sigmoid(Floats x) {
    return 1.0F / (1.0F + exp(-x));
}

inline Floats tanh(Floats x) {
    return 2.0F * sigmoid(2.0F * x) - 1.0F;
}

}  // namespace lexiscope::kernels::LEXISCOPE_LEVEL
