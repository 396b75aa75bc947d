// ELMo's scalar mix of a frozen model's layers (Peters et al. 2018, equation 1).
#pragma once

#include "core/nn/operations.h"

namespace lexiscope::nn {

/// y = γ · Σⱼ softmax(scores)ⱼ · layers[j]. The L layers are (T, C) and get no gradient; `scores` is (1, L).
Value scalarMix(const std::vector<Value>& layers, const Value& scores, const Value& gamma);

/// A learned scalar mix, which starts with equal weights and γ = 1.
class ScalarMix {
public:
    ScalarMix(Parameters& parameters, const std::string& name, size_t layers)
        : scores_(parameters.declareVector(name + ".scores", layers)),
          gamma_(parameters.declareVector(name + ".gamma", 1, 1)) {}

    Value operator()(const std::vector<Value>& layers) const {
        return scalarMix(layers, layers.front().tape()(scores_), layers.front().tape()(gamma_));
    }
    /// Returns `losses` unchanged, but adds to each the gradient of strength · ‖scores‖², which evens out the weights.
    Value penalised(const Value& losses, float strength) const;
    std::vector<double> weights(const Parameters& parameters) const;
    double gamma(const Parameters& parameters) const { return *parameters[gamma_].values; }
    /// Returns a network's stored tensors, changed so that this mix's weights are proportional to `weights`.
    Tensors reweighted(const Parameters& parameters, Tensors stored, const std::vector<double>& weights) const;

private:
    Parameter scores_;
    Parameter gamma_;
};

}  // namespace lexiscope::nn
