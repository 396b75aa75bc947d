#pragma once

// Layers: tape operations together with their parameters, like the modules of torch.nn.

#include <cmath>
#include <optional>

#include "core/nn/operations.h"

namespace lexiscope::nn {

/// Returns 1 / √inputs, the standard deviation of initial weights that preserves the variance of activations.
inline float fanInDeviation(size_t inputs) {
    return 1 / std::sqrt(static_cast<float>(inputs));
}

class Linear {
public:
    /// y = x · Wᵀ + b, from (T, inputs) to (T, outputs). Without a `deviation`, W is initialised as in PyTorch.
    Linear(Parameters& parameters, const std::string& name, size_t inputs, size_t outputs,
           std::optional<float> deviation = std::nullopt, float firstBias = 0)
        : weights_(parameters.usedAs(
              Parameters::Use::Matmul,
              parameters.declareHidden(name + ".weight", outputs, inputs,
                                       deviation.value_or(1 / std::sqrt(3.0F * static_cast<float>(inputs)))))),
          bias_(parameters.declareVector(name + ".bias", outputs, firstBias)) {}

    Value operator()(const Value& x) const { return linear(x, x.tape()(weights_), x.tape()(bias_)); }
    Parameter weights() const { return weights_; }

private:
    Parameter weights_;
    Parameter bias_;
};

/// The three linear layers that make attention's queries, keys and values, computed as one matrix product.
class QkvProjection {
public:
    QkvProjection(Parameters& parameters, const std::string& name, size_t width)
        : fused_(parameters, name, width, 3 * width) {}

    std::array<Value, 3> operator()(const Value& x) const {
        const size_t width = x.columns();
        const Value fused = fused_(x);  // (T, 3C)
        std::array parts{sliceColumns(fused, 0, width), sliceColumns(fused, width, width),
                         sliceColumns(fused, 2 * width, width)};
        fused.releaseValues();
        return parts;
    }

    Parameter weights() const { return fused_.weights(); }

private:
    Linear fused_;
};

class LayerNorm {
public:
    LayerNorm(Parameters& parameters, const std::string& name, size_t size, float epsilon = 1e-5F)
        : gain_(parameters.declareVector(name + ".weight", size, 1)),
          bias_(parameters.declareVector(name + ".bias", size)),
          epsilon_(epsilon) {}

    Value operator()(const Value& x) const { return layerNorm(x, x.tape()(gain_), x.tape()(bias_), epsilon_); }

private:
    Parameter gain_;
    Parameter bias_;
    float epsilon_;
};

}  // namespace lexiscope::nn
