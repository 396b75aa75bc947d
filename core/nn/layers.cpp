#include "core/nn/layers.h"

namespace lexiscope::nn {

Linear::Linear(Parameters& parameters, const std::string& name, size_t inputs, size_t outputs,
               std::optional<float> deviation, std::optional<float> firstBias, Lora lora)
    : weights_(parameters.usedAs(Parameters::Use::Matmul,
                                 parameters.declareHidden(name + ".weight", outputs, inputs,
                                                          deviation.value_or(fanInDeviation(3 * inputs))))) {
    if (firstBias) bias_ = parameters.declareVector(name + ".bias", outputs, *firstBias);
    if (lora.rank == 0) return;
    adapter_ = {parameters.declare(name + Lora::down, lora.rank, inputs, {fanInDeviation(3 * inputs)}),
                parameters.declare(name + Lora::up, outputs, lora.rank, {}), lora.scale()};
}

Value Linear::operator()(const Value& x) const {
    Tape& tape = x.tape();
    Value y = linear(x, tape(weights_), bias_ ? tape(*bias_) : Value());  // (T, outputs)
    if (!adapter_) return y;
    const Value narrow = adapter_->scale * linear(x, tape(adapter_->down));  // (T, r)
    const Value change = linear(narrow, tape(adapter_->up));                 // (T, outputs)
    Value sum = y + change;
    y.releaseValues();
    change.releaseValues();
    return sum;
}

Norm::Norm(Parameters& parameters, const std::string& name, size_t size, float epsilon, Kind kind)
    : gain_(parameters.declareVector(name + ".weight", size, 1)), epsilon_(epsilon), kind_(kind) {
    if (kind == Kind::Layer) bias_ = parameters.declareVector(name + ".bias", size);
}

Value Norm::operator()(const Value& x) const {
    Tape& tape = x.tape();
    if (kind_ == Kind::Rms) return rmsNorm(x, tape(gain_), epsilon_);
    return layerNorm(x, tape(gain_), bias_ ? tape(*bias_) : Value(), epsilon_);
}

}  // namespace lexiscope::nn
