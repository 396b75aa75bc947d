#include "core/nn/scalar_mix.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/strings.h"
#include "core/nn/logits.h"
#include "core/nn/shapes.h"

namespace lexiscope::nn {

Value scalarMix(const std::vector<Value>& layers, const Value& scores, const Value& gamma) {
    requireSameShape("scalarMix", scores, {1, layers.size()});
    requireSameShape("scalarMix", gamma, {1, 1});
    for (const Value& layer : layers) requireSameShape("scalarMix", layers.front(), layer);
    std::vector<double> weights(scores.data(), scores.row(1));
    softmax(weights);
    const Value result = scores.tape().zeros(layers.front().rows(), layers.front().columns());
    for (size_t j = 0; j < layers.size(); ++j)
        kernels::addScaled(result.data(), static_cast<float>(*gamma.data() * weights[j]), layers[j].data(),
                           result.size());
    return scores.tape().record(result, [=] {
        std::vector<double> toWeights(layers.size());
        for (size_t j = 0; j < layers.size(); ++j)
            toWeights[j] = kernels::dot(result.gradient(), layers[j].data(), result.size());
        const double mean = std::inner_product(toWeights.begin(), toWeights.end(), weights.begin(), 0.0);
        *gamma.gradient() += static_cast<float>(mean);
        for (size_t j = 0; j < layers.size(); ++j)
            scores.gradient()[j] += static_cast<float>(*gamma.data() * weights[j] * (toWeights[j] - mean));
    });
}

Value ScalarMix::penalised(const Value& losses, float strength) const {
    if (strength == 0) return losses;
    const Value scores = losses.tape()(scores_);
    return straightThrough(losses, gather(strength * linear(scores, scores), Indices(losses.rows(), 0)));
}

std::vector<double> ScalarMix::weights(const Parameters& parameters) const {
    const Parameters::Entry& scores = parameters[scores_];
    std::vector<double> result(scores.values, scores.values + scores.columns);
    softmax(result);
    return result;
}

Tensors ScalarMix::reweighted(const Parameters& parameters, Tensors stored, const std::vector<double>& weights) const {
    const Parameters::Entry& entry = parameters[scores_];
    const bool sound = std::ranges::all_of(weights, [](double weight) { return weight >= 0 && std::isfinite(weight); });
    if (weights.size() != entry.columns || !sound || std::ranges::max(weights) == 0)
        throw UsageError("This mix needs {}, none below 0 and not all 0.", countOf(entry.columns, "weight"));
    Vector scores(weights.size());
    std::ranges::transform(weights, scores.begin(), [](double weight) { return std::log(weight); });
    stored[entry.name] = Tensor::of(std::move(scores));
    return stored;
}

}  // namespace lexiscope::nn
