#include "core/models/tasks/layer_choice.h"

#include "core/base/strings.h"

namespace lexiscope::neural {

Declaration layerChoiceDeclaration() {
    return {
        Setting{"layer", "Layer", "mix",
                "What to read of the base: mix (learned weights), top, top-four (side by side), or a number from 0, "
                "its input."},
        Setting{
            "layer-norm", "Normalise layers", true,
            "Give each vector a mean of 0 and a variance of 1 first, so that weights do not just make up for scale."}
            .asAdvanced(),
        Setting{"mix-penalty", "Mix penalty", 0.0,
                "Adds this times ‖s‖² to the loss, which draws the weights softmax(s) towards equal ones."}
            .atMost(1000)
            .asAdvanced()};
}

LayerChoice::LayerChoice(nn::Parameters& parameters, const std::string& name, const std::string& choice, size_t layers)
    : end_(layers) {
    if (choice == "mix") {
        if (layers > 1) mix_.emplace(parameters, name, layers);
    } else if (choice == "top" || choice == "top-four") {
        first_ = layers - std::min<size_t>(layers, choice == "top" ? 1 : 4);
    } else if (const auto number = parseNumber<int64_t>(choice); number && static_cast<size_t>(*number) < layers) {
        first_ = *number;
        end_ = first_ + 1;
    } else {
        throw UsageError("--layer takes mix, top, top-four or a number from 0 to {} with this base, not {}.",
                         layers - 1, inQuotes(choice));
    }
}

nn::Value LayerChoice::operator()(const std::vector<nn::Value>& layers) const {
    if (mix_) return (*mix_)(layers);
    nn::Value joined = layers[first_];
    for (size_t layer = first_ + 1; layer < end_; ++layer) joined = concatColumns(joined, layers[layer]);
    return joined;
}

}  // namespace lexiscope::neural
