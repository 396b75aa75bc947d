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

extern Kernel<void(Activation kind, const float* x, float* y, size_t size)> activate;
/// Replaces the gradient with respect to y by the gradient with respect to x.
extern Kernel<void(Activation kind, const float* x, float* gradient, size_t size)> activateBackward;

/// out = a + scale * b
extern Kernel<void(const float* a, float scale, const float* b, float* out, size_t size)> combine;
/// y += a * b
extern Kernel<void(float* y, const float* a, const float* b, size_t size)> addProducts;
extern Kernel<void(float* x, float factor, size_t size)> scale;

/// Inverted dropout with probability `rate`. The seed determines the mask, so the backward pass need not store it.
extern Kernel<void(const float* x, float* y, size_t size, float rate, uint32_t seed)> dropout;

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

extern Kernel<Moments(const RowNorm& norm, const float* x, float* y, size_t size)> normaliseRow;
/// Accumulates the gradients of the gain and of any bias, and replaces the gradient of y by the gradient of x.
extern Kernel<void(const RowNorm& norm, const float* x, Moments moments, float* gradient, float* gainGradient,
                   float* biasGradient, size_t size)>
    normaliseRowBackward;

/// Rotates each pair (x[i], x[pairs + i]) in place. `angles` holds a cosine for each pair, and then a sine for each.
/// A `direction` of −1 rotates back, which is the backward pass.
extern Kernel<void(float* x, const float* angles, float direction, size_t pairs)> rotatePairs;

struct Exponentials {
    float shift;
    float sum;
};

/// Computes the numerators of a softmax in place: x = exp(factor * x - shift), where shift = factor * max(x).
extern Kernel<Exponentials(float* x, float factor, size_t size)> exponentiate;
/// Replaces the gradient with respect to p = softmax(factor * x) by the gradient with respect to x.
extern Kernel<void(const float* p, float factor, float* gradient, size_t size)> softmaxBackward;

/// `gates`, (4, size), holds the pre-activations of the input gate, forget gate, candidate and output gate, and
/// receives their activations. The cell state is clipped to ±`cellLimit`; the backward pass ignores clipping.
extern Kernel<void(float* gates, const float* cellBefore, float* cell, float* hidden, size_t size, float cellLimit)>
    lstmStep;
/// Replaces `gates` by the gradients of their pre-activations, and `cellGradient` by the gradient of `cellBefore`.
extern Kernel<void(float* gates, const float* cellBefore, const float* cell, const float* hiddenGradient,
                   float* cellGradient, size_t size)>
    lstmStepBackward;

struct AdamStep {
    float gradientScale;
    float firstDecay;
    float secondDecay;
    float stepSize;          ///< learning rate / (1 − β₁ᵗ)
    float secondCorrection;  ///< 1 / √(1 − β₂ᵗ)
    float weightScale;
};

/// Applies one AdamW step. `first` and `second` are the moment estimates. A null gradient counts as zeros.
extern Kernel<void(const AdamStep& step, const float* gradient, float* first, float* second, float* weights,
                   size_t size)>
    adamUpdate;

}  // namespace lexiscope::kernels
