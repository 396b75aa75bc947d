#include "core/kernels/rows.h"

#include <algorithm>
#include <cmath>

#include "core/kernels/simd/simd.h"

namespace lexiscope::kernels::LEXISCOPE_LEVEL {
namespace {

/// Rows are prefetched this many iterations before they are used.
constexpr size_t rowsAhead = 6;

inline void prefetch(const float* row, size_t size) {
    for (size_t c = 0; c < size; c += rowAlignment) __builtin_prefetch(row + c);
}

/// Sums `Count` SIMD vectors of columns at a time in registers, and recurses on the remaining columns.
template <size_t Count = 8>
void sumColumns(const float* table, size_t stride, size_t width, const uint32_t* rows, const float* weights,
                size_t count, float* out) {
    for (; width >= Count * lanes; width -= Count * lanes, table += Count * lanes, out += Count * lanes) {
        Floats sums[Count] = {};
        for (size_t i = 0; i < count; ++i) {
            if (i + rowsAhead < count) prefetch(table + rows[i + rowsAhead] * stride, Count * lanes);
            const float weight = weights != nullptr ? weights[i] : 1;
#pragma GCC unroll 8
            for (size_t j = 0; j < Count; ++j) sums[j] += weight * load(table + rows[i] * stride + j * lanes);
        }
        for (size_t j = 0; j < Count; ++j) store(out + j * lanes, sums[j]);
    }
    if constexpr (Count > 1) {
        if (width > 0) sumColumns<Count - 1>(table, stride, width, rows, weights, count, out);
    }
}

/// Returns 1 / √x to five digits, by Newton's method from an estimate that halves the exponent.
inline Floats inverseRoot(Floats x) {
    auto estimate = reinterpret_cast<Floats>(0x5f375a86 - (reinterpret_cast<Ints>(x) >> 1));
    const Floats half = 0.5F * x;
    estimate *= 1.5F - half * estimate * estimate;
    return estimate * (1.5F - half * estimate * estimate);
}

inline void adagradStep(float* values, float* squares, Floats step) {
    const Floats accumulated = load(squares);
    store(values, load(values) - step * inverseRoot(1.0F + accumulated));
    store(squares, accumulated + step * step);
}

}  // namespace

void sumRows(const float* table, size_t stride, const uint32_t* rows, const float* weights, size_t count, float* out) {
    sumColumns(table, stride, stride, rows, weights, count, out);
}

void addToRows(float* table, size_t stride, const uint32_t* rows, size_t count, const float* step) {
    for (size_t i = 0; i < count; ++i) {
        if (i + rowsAhead < count) prefetch(table + rows[i + rowsAhead] * stride, stride);
        float* row = table + rows[i] * stride;
        for (size_t c = 0; c < stride; c += lanes) store(row + c, load(row + c) + load(step + c));
    }
}

void addClamped(float* x, const float* addend, size_t size) {
    for (size_t i = 0; i < size; ++i) x[i] = std::min(1.0F, std::max(-1.0F, x[i] + addend[i]));
}

void clampedBackward(float* x, float scale, const float* gradient, size_t size) {
    sweep(size, [&](auto at) { at.put(x, at(x) * at(x) < 1.0F ? scale * at(gradient) : 0.0F); });
}

Loss trainGlove(const GloveSide& words, const GloveSide& contexts, const GloveStep& step, uint32_t word,
                const uint32_t* columns, const float* logCounts, size_t count) {
    const size_t stride = step.stride;
    float* const own = words.rows + 2 * stride * word;
    float* const ownBias = words.biases + size_t{2} * word;
    Loss loss{0, count};
    Floats weights{};
    for (size_t i = 0; i < count; ++i) {
        if (i % lanes == 0) {
            const Floats above = Partial{i, std::min(lanes, count - i)}(logCounts)-step.logCap;
            weights = exp(step.power * (above < 0.0F ? above : 0.0F));
        }
        if (i + 3 < count) prefetch(contexts.rows + 2 * stride * columns[i + 3], 2 * stride);
        float* const other = contexts.rows + 2 * stride * columns[i];
        float* const otherBias = contexts.biases + size_t{2} * columns[i];

        Floats products{};
        for (size_t c = 0; c < stride; c += lanes) products += load(own + c) * load(other + c);
        const float error = sum(products) + ownBias[0] + otherBias[0] - logCounts[i];
        const float weightedError = weights[i % lanes] * error;
        loss.total += weightedError * error;
        if (step.rate == 0) continue;

        for (size_t c = 0; c < stride; c += lanes) {
            const Floats before = load(own + c);
            adagradStep(own + c, own + stride + c, step.rate * weightedError * load(other + c));
            adagradStep(other + c, other + stride + c, step.rate * weightedError * before);
        }
        for (float* bias : {ownBias, otherBias}) {
            bias[0] -= weightedError / std::sqrt(1 + bias[1]);
            bias[1] += weightedError * weightedError;
        }
    }
    return loss;
}

}  // namespace lexiscope::kernels::LEXISCOPE_LEVEL
