// Operations on selected rows of an embedding matrix. Strides and widths are multiples of rowAlignment.
#pragma once

#include "core/kernels/word2vec.h"

namespace lexiscope::kernels {

/// Computes out = Σ weights[i] · table[rows[i]]. Null weights give the plain sum.
LEXISCOPE_KERNEL void sumRows(const float* table, size_t stride, const uint32_t* rows, const float* weights,
                              size_t count, float* out);

/// table[rows[i]] += step
LEXISCOPE_KERNEL void addToRows(float* table, size_t stride, const uint32_t* rows, size_t count, const float* step);

/// x = hardtanh(x + addend)
LEXISCOPE_KERNEL void addClamped(float* x, const float* addend, size_t size);
/// The backward pass of hardtanh: replaces each output x by scale · gradient, or by zero if x was clamped.
LEXISCOPE_KERNEL void clampedBackward(float* x, float scale, const float* gradient, size_t size);

/// GloVe's word or context parameters. Each embedding and each bias is followed by its AdaGrad accumulator.
struct GloveSide {
    float* rows;
    float* biases;
};

struct GloveStep {
    size_t stride;  ///< The padded size of one embedding, without its accumulator.
    float logCap;   ///< log x_max
    float power;
    float rate;
};

/// Takes an AdaGrad step on each of `count` co-occurrences of `word`, and returns the loss Σ f(X) · error².
LEXISCOPE_KERNEL Loss trainGlove(const GloveSide& words, const GloveSide& contexts, const GloveStep& step,
                                 uint32_t word, const uint32_t* columns, const float* logCounts, size_t count);

}  // namespace lexiscope::kernels
