// Arithmetic on scattered rows of a table. Strides and widths are multiples of rowAlignment.
#pragma once

#include "core/kernels/word2vec.h"

namespace lexiscope::kernels {

/// out = Σ weights[i] · table[rows[i]]. Without weights, it is the plain sum.
LEXISCOPE_KERNEL void sumRows(const float* table, size_t stride, const uint32_t* rows, const float* weights,
                              size_t count, float* out);

/// table[rows[i]] += step
LEXISCOPE_KERNEL void addToRows(float* table, size_t stride, const uint32_t* rows, size_t count, const float* step);

/// x = hardtanh(x + addend)
LEXISCOPE_KERNEL void addClamped(float* x, const float* addend, size_t size);
/// Replaces those values with scale · gradient where they were not clamped, and with zero where they were.
LEXISCOPE_KERNEL void clampedBackward(float* x, float scale, const float* gradient, size_t size);

/// One side of GloVe. Each row is a vector and then AdaGrad's sums for it; each bias is likewise two floats.
struct GloveSide {
    float* rows;
    float* biases;
};

struct GloveStep {
    size_t stride;  ///< Of the vector alone.
    float logCap;   ///< log x_max
    float power;
    float rate;
};

/// A step on each of some cells in one row of the counts, in turn. The loss is Σ f(X) · error².
LEXISCOPE_KERNEL Loss trainGlove(const GloveSide& words, const GloveSide& contexts, const GloveStep& step,
                                 uint32_t word, const uint32_t* columns, const float* logCounts, size_t count);

}  // namespace lexiscope::kernels
