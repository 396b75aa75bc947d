#include "core/kernels/rows.h"

#include <algorithm>
#include <cmath>

#include "core/kernels/simd.h"

namespace lexiscope::kernels {
namespace {

/// Rows are asked for this many turns before they are used.
constexpr size_t rowsAhead = 6;

inline void fetch(const float* row, size_t size) {
    for (size_t c = 0; c < size; c += rowAlignment) __builtin_prefetch(row + c);
}

/// Sums `Count` vectors' worth of columns in registers, and goes on to the rest.
template <size_t Count = 8>
void sumColumns(const float* table, size_t stride, size_t width, const uint32_t* rows, const float* weights,
                size_t count, float* out) {
    for (; width >= Count * lanes; width -= Count * lanes, table += Count * lanes, out += Count * lanes) {
        Floats sums[Count] = {};
        for (size_t i = 0; i < count; ++i) {
            if (i + rowsAhead < count) fetch(table + rows[i + rowsAhead] * stride, Count * lanes);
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

/// 1 / √x to five digits, by Newton's method from a guess that halves the exponent.
inline Floats inverseRoot(Floats x) {
    auto guess = reinterpret_cast<Floats>(0x5f375a86 - (reinterpret_cast<Ints>(x) >> 1));
    const Floats half = 0.5F * x;
    guess *= 1.5F - half * guess * guess;
    return guess * (1.5F - half * guess * guess);
}

inline void adaptiveStep(float* values, float* squares, Floats step) {
    const Floats seen = load(squares);
    store(values, load(values) - step * inverseRoot(1.0F + seen));
    store(squares, seen + step * step);
}

}  // namespace

void sumRows(const float* table, size_t stride, const uint32_t* rows, const float* weights, size_t count, float* out) {
    sumColumns(table, stride, stride, rows, weights, count, out);
}

void addToRows(float* table, size_t stride, const uint32_t* rows, size_t count, const float* step) {
    for (size_t i = 0; i < count; ++i) {
        if (i + rowsAhead < count) fetch(table + rows[i + rowsAhead] * stride, stride);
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
        if (i + 3 < count) fetch(contexts.rows + 2 * stride * columns[i + 3], 2 * stride);
        float* const other = contexts.rows + 2 * stride * columns[i];
        float* const otherBias = contexts.biases + size_t{2} * columns[i];

        Floats products{};
        for (size_t c = 0; c < stride; c += lanes) products += load(own + c) * load(other + c);
        const float error = sum(products) + ownBias[0] + otherBias[0] - logCounts[i];
        const float pull = weights[i % lanes] * error;
        loss.total += pull * error;
        if (step.rate == 0) continue;

        for (size_t c = 0; c < stride; c += lanes) {
            const Floats before = load(own + c);
            adaptiveStep(own + c, own + stride + c, step.rate * pull * load(other + c));
            adaptiveStep(other + c, other + stride + c, step.rate * pull * before);
        }
        for (float* bias : {ownBias, otherBias}) {
            bias[0] -= pull / std::sqrt(1 + bias[1]);
            bias[1] += pull * pull;
        }
    }
    return loss;
}

}  // namespace lexiscope::kernels
