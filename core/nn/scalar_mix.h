// ELMo's mix of a frozen model's layers (Peters et al. 2018, equation 1): γ · Σ softmax(s)ⱼ · hⱼ.
#pragma once

#include "core/nn/operations.h"

namespace lexiscope::nn {

/// The layers have one size and get no gradient. `scores` has a column for each.
Value scalarMix(const std::vector<Value>& layers, const Value& scores, const Value& gamma);

/// It starts with equal weights and a γ of 1.
class ScalarMix {
public:
    ScalarMix(Parameters& parameters, const std::string& name, size_t layers)
        : scores_(parameters.declareVector(name + ".scores", layers)),
          gamma_(parameters.declareVector(name + ".gamma", 1, 1)) {}

    Value operator()(const std::vector<Value>& layers) const {
        return scalarMix(layers, layers.front().tape()(scores_), layers.front().tape()(gamma_));
    }
    /// The losses with strength · ‖s‖² pulling on each, but not counted in it. That draws the weights towards equal
    /// ones.
    Value penalised(const Value& losses, float strength) const;
    std::vector<double> weights(const Parameters& parameters) const;
    double gamma(const Parameters& parameters) const { return *parameters[gamma_].values; }
    /// The stored weights of a network, changed so that this mix has these proportions.
    Tensors reweighted(const Parameters& parameters, Tensors stored, const std::vector<double>& weights) const;

private:
    Parameter scores_;
    Parameter gamma_;
};

}  // namespace lexiscope::nn
