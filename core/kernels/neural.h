#pragma once

// The element-wise arithmetic of neural networks. Each backward function stands beside its forward one.

#include "core/kernels/kernels.h"

namespace lexiscope::kernels {

enum class Activation {
    Tanh,
    Sigmoid,
    Softplus,   ///< ln(1 + eˣ)
    Gelu,       ///< GPT-2's approximation with tanh
    ExactGelu,  ///< x · Φ(x), as in BERT
    Relu,
};

LEXISCOPE_KERNEL void activate(Activation kind, const float* x, float* y, size_t size);
/// Turns the gradient of y into that of x, in place.
LEXISCOPE_KERNEL void activateBackward(Activation kind, const float* x, float* gradient, size_t size);

/// out = a + scale * b
LEXISCOPE_KERNEL void combine(const float* a, float scale, const float* b, float* out, size_t size);
/// y += a * b
LEXISCOPE_KERNEL void addProducts(float* y, const float* a, const float* b, size_t size);
LEXISCOPE_KERNEL void scale(float* x, float factor, size_t size);

/// Zeroes a share of x and scales up the rest. The seed decides which, so backward needs no stored mask.
LEXISCOPE_KERNEL void dropout(const float* x, float* y, size_t size, float rate, uint32_t seed);

struct Moments {
    float mean;
    float inverseDeviation;
};

LEXISCOPE_KERNEL Moments layerNormRow(const float* x, const float* gain, const float* bias, float epsilon, float* y,
                                      size_t size);
/// Adds to the gradients of the gain and the bias, and turns that of y into that of x.
LEXISCOPE_KERNEL void layerNormRowBackward(const float* x, const float* gain, Moments moments, float* gradient,
                                           float* gainGradient, float* biasGradient, size_t size);

struct Exponentials {
    float shift;
    float sum;
};

/// x = exp(factor * x - shift), shifted so that the largest is 1.
LEXISCOPE_KERNEL Exponentials exponentiate(float* x, float factor, size_t size);
/// Turns the gradient of p = softmax(factor * x) into that of x, in place.
LEXISCOPE_KERNEL void softmaxBackward(const float* p, float factor, float* gradient, size_t size);

/// `gates` holds the sums for the input gate, forget gate, candidate and output gate, and receives their values.
/// The cell is kept within ± `cellLimit`, of which the way back knows nothing.
LEXISCOPE_KERNEL void lstmStep(float* gates, const float* cellBefore, float* cell, float* hidden, size_t size,
                               float cellLimit);
/// Replaces the gates with the gradients of their sums, and takes the cell's gradient one step back.
LEXISCOPE_KERNEL void lstmStepBackward(float* gates, const float* cellBefore, const float* cell,
                                       const float* hiddenGradient, float* cellGradient, size_t size);

struct AdamStep {
    float gradientScale;
    float firstDecay;
    float secondDecay;
    float stepSize;          ///< The rate, over the first moment's bias correction.
    float secondCorrection;  ///< One over the square root of the second moment's.
    float weightScale;
};

/// A null gradient is zeros.
LEXISCOPE_KERNEL void adamUpdate(const AdamStep& step, const float* gradient, float* first, float* second,
                                 float* weights, size_t size);

}  // namespace lexiscope::kernels
