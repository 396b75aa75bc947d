#pragma once

// Layers: tape operations together with their parameters, like the modules of torch.nn.

#include <array>
#include <cmath>
#include <optional>

#include "core/nn/operations.h"

namespace lexiscope::nn {

/// Returns 1 / √inputs, the standard deviation of initial weights that preserves the variance of activations.
inline float fanInDeviation(size_t inputs) {
    return 1 / std::sqrt(static_cast<float>(inputs));
}

/// The options of low-rank adaptation, or LoRA (Hu et al. 2021), which freezes W and learns a change of low rank to it.
///
///     y = x · Wᵀ + b + (α / r) · x · Aᵀ · Bᵀ        A is (r, inputs), and B is (outputs, r) and starts at zero
struct Lora {
    // What follows a layer's name in the names of A and B.
    static constexpr const char* down = ".lora_a";
    static constexpr const char* up = ".lora_b";

    size_t rank = 0;  ///< r; 0 adds no adapter.
    float alpha = 0;

    float scale() const { return alpha / static_cast<float>(rank); }
};

class Linear {
public:
    /// y = x · Wᵀ + b, from (T, inputs) to (T, outputs). Without a `deviation`, W is initialised as in PyTorch. Without
    /// a `firstBias`, there is no b.
    Linear(Parameters& parameters, const std::string& name, size_t inputs, size_t outputs,
           std::optional<float> deviation = std::nullopt, std::optional<float> firstBias = 0, Lora lora = {});

    Value operator()(const Value& x) const;
    /// Whether the backward pass reads the input, as it does unless W is borrowed and has no adapter.
    bool readsInputAgain(Tape& tape) const { return adapter_ || !tape(weights_).isFixed(); }

    Parameter weights() const { return weights_; }

private:
    struct Adapter {
        Parameter down;
        Parameter up;
        float scale;
    };

    Parameter weights_;
    std::optional<Parameter> bias_;
    std::optional<Adapter> adapter_;
};

/// Splits the output of a layer that computes several results as one matrix product, and frees it.
template <size_t Count>
std::array<Value, Count> splitColumns(const Value& fused, const std::array<size_t, Count>& widths) {
    std::array<Value, Count> parts;
    for (size_t i = 0, first = 0; i < Count; first += widths.at(i++))
        parts.at(i) = sliceColumns(fused, first, widths.at(i));
    fused.releaseValues();
    return parts;
}

/// Layer normalisation, or RMSNorm, which subtracts no mean and adds no bias.
class Norm {
public:
    enum class Kind { Layer, LayerWithoutBias, Rms };

    Norm(Parameters& parameters, const std::string& name, size_t size, float epsilon = 1e-5F, Kind kind = Kind::Layer);

    Value operator()(const Value& x) const;

private:
    Parameter gain_;
    std::optional<Parameter> bias_;
    float epsilon_;
    Kind kind_;
};

}  // namespace lexiscope::nn
