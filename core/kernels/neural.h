#pragma once

// The element-wise operations of neural networks. Each backward function follows its forward function.

#include "core/kernels/kernels.h"

namespace lexiscope::kernels {

enum class Activation {
    Tanh,
    Sigmoid,
    Softplus,   ///< ln(1 + eˣ)
    Gelu,       ///< GPT-2's approximation with tanh
    ExactGelu,  ///< x · Φ(x), as in BERT
    Relu,
    Silu,  ///< x · sigmoid(x), also called Swish
};

LEXISCOPE_KERNEL void activate(Activation kind, const float* x, float* y, size_t size);
/// Replaces the gradient with respect to y by the gradient with respect to x.
LEXISCOPE_KERNEL void activateBackward(Activation kind, const float* x, float* gradient, size_t size);

/// out = a + scale * b
LEXISCOPE_KERNEL void combine(const float* a, float scale, const float* b, float* out, size_t size);
/// y += a * b
LEXISCOPE_KERNEL void addProducts(float* y, const float* a, const float* b, size_t size);
LEXISCOPE_KERNEL void scale(float* x, float factor, size_t size);

/// Inverted dropout with probability `rate`. The seed determines the mask, so the backward pass need not store it.
LEXISCOPE_KERNEL void dropout(const float* x, float* y, size_t size, float rate, uint32_t seed);

struct Moments {
    float mean;
    float inverseDeviation;
};

/// What a normalisation applies to each row.
struct RowNorm {
    const float* gain;
    const float* bias;  ///< May be null.
    float epsilon;
    bool centres;  ///< True for layer normalisation. RMSNorm takes the mean to be 0.
};

LEXISCOPE_KERNEL Moments normaliseRow(const RowNorm& norm, const float* x, float* y, size_t size);
/// Accumulates the gradients of the gain and of any bias, and replaces the gradient of y by the gradient of x.
LEXISCOPE_KERNEL void normaliseRowBackward(const RowNorm& norm, const float* x, Moments moments, float* gradient,
                                           float* gainGradient, float* biasGradient, size_t size);

/// Rotates each pair (x[i], x[pairs + i]) in place. `angles` holds a cosine for each pair, and then a sine for each.
/// A `direction` of −1 rotates back, which is the backward pass.
LEXISCOPE_KERNEL void rotatePairs(float* x, const float* angles, float direction, size_t pairs);

struct Exponentials {
    float shift;
    float sum;
};

/// Computes the numerators of a softmax in place: x = exp(factor * x - shift), where shift = factor * max(x).
LEXISCOPE_KERNEL Exponentials exponentiate(float* x, float factor, size_t size);
/// Replaces the gradient with respect to p = softmax(factor * x) by the gradient with respect to x.
LEXISCOPE_KERNEL void softmaxBackward(const float* p, float factor, float* gradient, size_t size);

/// `gates`, (4, size), holds the pre-activations of the input gate, forget gate, candidate and output gate, and
/// receives their activations. The cell state is clipped to ±`cellLimit`; the backward pass ignores clipping.
LEXISCOPE_KERNEL void lstmStep(float* gates, const float* cellBefore, float* cell, float* hidden, size_t size,
                               float cellLimit);
/// Replaces `gates` by the gradients of their pre-activations, and `cellGradient` by the gradient of `cellBefore`.
LEXISCOPE_KERNEL void lstmStepBackward(float* gates, const float* cellBefore, const float* cell,
                                       const float* hiddenGradient, float* cellGradient, size_t size);

struct AdamStep {
    float gradientScale;
    float firstDecay;
    float secondDecay;
    float stepSize;          ///< learning rate / (1 − β₁ᵗ)
    float secondCorrection;  ///< 1 / √(1 − β₂ᵗ)
    float weightScale;
};

/// Applies one AdamW step. `first` and `second` are the moment estimates. A null gradient counts as zeros.
LEXISCOPE_KERNEL void adamUpdate(const AdamStep& step, const float* gradient, float* first, float* second,
                                 float* weights, size_t size);

}  // namespace lexiscope::kernels
