#include "core/kernels/neural.h"

#include <algorithm>
#include <cmath>

#include "core/kernels/simd/simd.h"

namespace lexiscope::kernels::LEXISCOPE_LEVEL {
namespace {

// 0.5 · (1 + tanh(u)) is sigmoid(2u), so these are twice the usual √(2/π) and 0.044715 · √(2/π).
constexpr float geluLinear = 1.5957691216F;
constexpr float geluCubic = 0.0713548163F;

Floats geluGate(Floats x) {
    return sigmoid(x * (geluLinear + geluCubic * x * x));
}

/// Returns the standard normal CDF Φ(x), accurate to 1e-7 (Abramowitz and Stegun, 7.1.26).
Floats normalCdf(Floats x) {
    const Floats t = 1.0F / (1.0F + 0.231641888F * (x < 0 ? -x : x));
    const Floats series =
        t * (0.127414796F + t * (-0.142248368F + t * (0.710706871F + t * (-0.726576014F + t * 0.530702715F))));
    const Floats tail = series * exp(-0.5F * x * x);
    return x < 0 ? tail : 1.0F - tail;
}

}  // namespace

void activate(Activation kind, const float* x, float* y, size_t size) {
    const auto apply = [=](auto function) { sweep(size, [=](auto at) { at.put(y, function(at(x))); }); };
    switch (kind) {
        case Activation::Tanh: return apply([](Floats v) { return tanh(v); });
        case Activation::Sigmoid: return apply([](Floats v) { return sigmoid(v); });
        case Activation::Gelu: return apply([](Floats v) { return v * geluGate(v); });
        case Activation::ExactGelu: return apply([](Floats v) { return v * normalCdf(v); });
        case Activation::Relu: return apply([](Floats v) { return v < 0 ? Floats{} : v; });
        case Activation::Silu: return apply([](Floats v) { return v * sigmoid(v); });
        case Activation::Softplus:
            for (size_t i = 0; i < size; ++i) y[i] = std::max(x[i], 0.0F) + std::log1p(std::exp(-std::abs(x[i])));
    }
}

void activateBackward(Activation kind, const float* x, float* gradient, size_t size) {
    const auto apply = [=](auto slope) {
        sweep(size, [=](auto at) { at.put(gradient, at(gradient) * slope(at(x))); });
    };
    switch (kind) {
        case Activation::Tanh: return apply([](Floats v) { return 1.0F - tanh(v) * tanh(v); });
        case Activation::Sigmoid: return apply([](Floats v) { return sigmoid(v) * (1.0F - sigmoid(v)); });
        case Activation::Softplus: return apply([](Floats v) { return sigmoid(v); });
        case Activation::Silu: return apply([](Floats v) { return sigmoid(v) * (1.0F + v * (1.0F - sigmoid(v))); });
        case Activation::Relu: return apply([](Floats v) { return v > 0 ? Floats{} + 1.0F : Floats{}; });
        case Activation::ExactGelu:
            return apply([](Floats v) { return normalCdf(v) + 0.398942280F * v * exp(-0.5F * v * v); });
        case Activation::Gelu:
            return apply([](Floats v) {
                const Floats gate = geluGate(v);
                return gate + v * gate * (1.0F - gate) * (geluLinear + 3 * geluCubic * v * v);
            });
    }
}

void combine(const float* a, float scale, const float* b, float* out, size_t size) {
    for (size_t i = 0; i < size; ++i) out[i] = a[i] + scale * b[i];
}

void addProducts(float* y, const float* a, const float* b, size_t size) {
    for (size_t i = 0; i < size; ++i) y[i] += a[i] * b[i];
}

void scale(float* x, float factor, size_t size) {
    for (size_t i = 0; i < size; ++i) x[i] *= factor;
}

void dropout(const float* x, float* y, size_t size, float rate, uint32_t seed) {
    const auto threshold = static_cast<uint32_t>(rate * 0x1p32);
    const float keepScale = 1 / (1 - rate);
    for (size_t i = 0; i < size; ++i) {
        uint32_t bits = (static_cast<uint32_t>(i) * 0x9e3779b9U) ^ seed;
        bits = (bits ^ (bits >> 16)) * 0x85ebca6bU;
        bits = (bits ^ (bits >> 13)) * 0xc2b2ae35U;
        y[i] = x[i] * (bits >= threshold ? keepScale : 0.0F);
    }
}

Moments normaliseRow(const RowNorm& norm, const float* x, float* y, size_t size) {
    const float* gain = norm.gain;
    const float* bias = norm.bias;
    const auto count = static_cast<float>(size);
    Floats total{};
    if (norm.centres) sweep(size, [&](auto at) { total += at(x); });
    const float mean = sum(total) / count;
    Floats squares{};
    sweep(size, [&](auto at) { squares += (at(x, mean) - mean) * (at(x, mean) - mean); });
    const float inverse = 1 / std::sqrt(sum(squares) / count + norm.epsilon);
    sweep(size,
          [=](auto at) { at.put(y, (at(x) - mean) * inverse * at(gain) + (bias != nullptr ? at(bias) : Floats{})); });
    return {mean, inverse};
}

void normaliseRowBackward(const RowNorm& norm, const float* x, Moments moments, float* gradient, float* gainGradient,
                          float* biasGradient, size_t size) {
    const float* gain = norm.gain;
    const auto standard = [=](auto at) { return (at(x) - moments.mean) * moments.inverseDeviation; };
    Floats sums[2]{};
    sweep(size, [&](auto at) {
        sums[0] += at(gradient) * at(gain);
        sums[1] += at(gradient) * at(gain) * standard(at);
        at.put(gainGradient, at(gainGradient) + at(gradient) * standard(at));
        if (biasGradient != nullptr) at.put(biasGradient, at(biasGradient) + at(gradient));
    });
    if (!norm.centres) sums[0] = Floats{};
    const Floats means = sumEach<2>(sums) / static_cast<float>(size);
    sweep(size, [=](auto at) {
        at.put(gradient, (at(gradient) * at(gain) - means[0] - standard(at) * means[1]) * moments.inverseDeviation);
    });
}

void rotatePairs(float* x, const float* angles, float direction, size_t pairs) {
    sweep(pairs, [=](auto at) {
        const Floats first = at(x);
        const Floats second = at(x + pairs);
        const Floats sine = direction * at(angles + pairs);
        at.put(x, first * at(angles) - second * sine);
        at.put(x + pairs, second * at(angles) + first * sine);
    });
}

Exponentials exponentiate(float* x, float factor, size_t size) {
    Floats highest = Floats{} - INFINITY;
    sweep(size, [&](auto at) { highest = at(x, -INFINITY) > highest ? at(x, -INFINITY) : highest; });
    const float shift = factor * greatestLane(highest)[0];
    Floats total{};
    sweep(size, [&](auto at) {
        const Floats power = exp(factor * at(x, -INFINITY) - shift);
        at.put(x, power);
        total += power;
    });
    return {shift, sum(total)};
}

void softmaxBackward(const float* p, float factor, float* gradient, size_t size) {
    Floats weighted{};
    sweep(size, [&](auto at) { weighted += at(p) * at(gradient); });
    const float mean = sum(weighted);
    sweep(size, [=](auto at) { at.put(gradient, factor * at(p) * (at(gradient) - mean)); });
}

void lstmStep(float* gates, const float* cellBefore, float* cell, float* hidden, size_t size, float cellLimit) {
    sweep(size, [=](auto at) {
        const Floats inputGate = sigmoid(at(gates));
        const Floats forgetGate = sigmoid(at(gates + size));
        const Floats candidate = tanh(at(gates + 2 * size));
        const Floats outputGate = sigmoid(at(gates + 3 * size));
        Floats state = forgetGate * at(cellBefore) + inputGate * candidate;
        state = state > cellLimit ? Floats{} + cellLimit : state < -cellLimit ? Floats{} - cellLimit : state;
        at.put(gates, inputGate);
        at.put(gates + size, forgetGate);
        at.put(gates + 2 * size, candidate);
        at.put(gates + 3 * size, outputGate);
        at.put(cell, state);
        at.put(hidden, outputGate * tanh(state));
    });
}

void lstmStepBackward(float* gates, const float* cellBefore, const float* cell, const float* hiddenGradient,
                      float* cellGradient, size_t size) {
    sweep(size, [=](auto at) {
        const Floats inputGate = at(gates);
        const Floats forgetGate = at(gates + size);
        const Floats candidate = at(gates + 2 * size);
        const Floats outputGate = at(gates + 3 * size);
        const Floats tanhCell = tanh(at(cell));
        const Floats dCell = at(cellGradient) + at(hiddenGradient) * outputGate * (1.0F - tanhCell * tanhCell);
        at.put(gates, dCell * candidate * inputGate * (1.0F - inputGate));
        at.put(gates + size, dCell * at(cellBefore) * forgetGate * (1.0F - forgetGate));
        at.put(gates + 2 * size, dCell * inputGate * (1.0F - candidate * candidate));
        at.put(gates + 3 * size, at(hiddenGradient) * tanhCell * outputGate * (1.0F - outputGate));
        at.put(cellGradient, dCell * forgetGate);
    });
}

void adamUpdate(const AdamStep& step, const float* gradient, float* first, float* second, float* weights, size_t size) {
    const AdamStep s = step;  // A local copy cannot alias the weights.
    for (size_t i = 0; i < size; ++i) {
        const float g = gradient != nullptr ? s.gradientScale * gradient[i] : 0;
        const float mean = first[i] = s.firstDecay * first[i] + (1 - s.firstDecay) * g;
        const float square = second[i] = s.secondDecay * second[i] + (1 - s.secondDecay) * g * g;
        weights[i] = s.weightScale * weights[i] - s.stepSize * mean / (std::sqrt(square) * s.secondCorrection + 1e-8F);
    }
}

}  // namespace lexiscope::kernels::LEXISCOPE_LEVEL
