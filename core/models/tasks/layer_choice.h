#pragma once

#include <optional>

#include "core/base/settings.h"
#include "core/nn/scalar_mix.h"

namespace lexiscope::neural {

/// The settings --layer, --layer-norm and --mix-penalty.
Declaration layerChoiceDeclaration();

/// Selects a task's features from the base model's layers: a scalar mix, one layer, or the top four concatenated.
class LayerChoice {
public:
    /// `choice` is a value of --layer. Throws if the base has no such layer.
    LayerChoice(nn::Parameters& parameters, const std::string& name, const std::string& choice, size_t layers);

    bool reads(size_t layer) const { return layer >= first_ && layer < end_; }
    /// The number of layers that are concatenated in the result.
    size_t parts() const { return mix_ ? 1 : end_ - first_; }
    /// Combines the layers. A layer for which reads() is false may be empty.
    nn::Value operator()(const std::vector<nn::Value>& layers) const;
    nn::Value penalised(const nn::Value& losses, float strength) const {
        return mix_ ? mix_->penalised(losses, strength) : losses;
    }
    /// The scalar mix, or null if there is none.
    const nn::ScalarMix* mix() const { return mix_ ? &*mix_ : nullptr; }

private:
    size_t first_ = 0;
    size_t end_;
    std::optional<nn::ScalarMix> mix_;
};

}  // namespace lexiscope::neural
