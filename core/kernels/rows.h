// Operations on selected rows of an embedding matrix. Strides and widths are multiples of rowAlignment.
#pragma once

#include "core/kernels/word2vec.h"

namespace lexiscope::kernels {

/// Computes out = Σ weights[i] · table[rows[i]]. Null weights give the plain sum.
extern Kernel<void(const float* table, size_t stride, const uint32_t* rows, const float* weights, size_t count,
                   float* out)>
    sumRows;

/// table[rows[i]] += step
extern Kernel<void(float* table, size_t stride, const uint32_t* rows, size_t count, const float* step)> addToRows;

/// x = hardtanh(x + addend)
extern Kernel<void(float* x, const float* addend, size_t size)> addClamped;
/// The backward pass of hardtanh: replaces each output x by scale · gradient, or by zero if x was clamped.
extern Kernel<void(float* x, float scale, const float* gradient, size_t size)> clampedBackward;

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
extern Kernel<Loss(const GloveSide& words, const GloveSide& contexts, const GloveStep& step, uint32_t word,
                   const uint32_t* columns, const float* logCounts, size_t count)>
    trainGlove;

}  // namespace lexiscope::kernels
