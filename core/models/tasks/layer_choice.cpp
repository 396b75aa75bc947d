#include "core/models/tasks/layer_choice.h"

#include "core/base/strings.h"

namespace lexiscope::neural {

Declaration layerChoiceDeclaration() {
    return {
        Setting{"layer", "Layer", "mix",
                "The base model's layer to use: mix (a learned scalar mix), top, top-four (concatenated), or a number, "
                "where 0 is the embeddings."},
        Setting{"layer-norm", "Layer normalisation", true,
                "Normalise each layer first, so that the mix's weights do not just compensate for scale."}
            .asAdvanced(),
        Setting{"mix-penalty", "Scalar mix penalty", 0.0,
                "The weight of an L2 penalty ‖s‖², which pulls the scalar mix's weights softmax(s) towards uniform."}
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
