#pragma once

#include <optional>

#include "core/base/settings.h"
#include "core/nn/scalar_mix.h"

namespace lexiscope::neural {

/// --layer, --layer-norm and --mix-penalty
Declaration layerChoiceDeclaration();

/// What a task takes from its base's layers: their mix, one of them, or the top four side by side.
class LayerChoice {
public:
    /// `choice` is a value of --layer. Throws if the base has no such layer.
    LayerChoice(nn::Parameters& parameters, const std::string& name, const std::string& choice, size_t layers);

    bool reads(size_t layer) const { return layer >= first_ && layer < end_; }
    /// How many times as wide as a layer its result is.
    size_t parts() const { return mix_ ? 1 : end_ - first_; }
    /// Layers that it does not read may be empty.
    nn::Value operator()(const std::vector<nn::Value>& layers) const;
    nn::Value penalised(const nn::Value& losses, float strength) const {
        return mix_ ? mix_->penalised(losses, strength) : losses;
    }
    /// Null if it has none.
    const nn::ScalarMix* mix() const { return mix_ ? &*mix_ : nullptr; }

private:
    size_t first_ = 0;
    size_t end_;
    std::optional<nn::ScalarMix> mix_;
};

}  // namespace lexiscope::neural
