#pragma once

#include "core/models/common/transformer_config.h"

namespace lexiscope::neural {

/// Reads checked values from a checkpoint's config.json. Each function throws, naming the key, for a bad value.
struct ConfigReader {
    /// A missing key gives `otherwise`, and is an error if that is 0.
    size_t size(const std::string& key, size_t otherwise = 0, size_t most = 100000) const;
    bool flag(const std::string& key, bool otherwise) const { return valueOr(json, key, otherwise); }
    /// Reads the rotary position embedding, as either version 4 or version 5 of transformers writes it. `baseKey` is
    /// the older key of the base, and `layerType` chooses among several embeddings.
    Rotary rotary(Rotary usual, const std::string& baseKey, const std::string& layerType = {}) const;
    /// Marks the layers that "layer_types" names as global. Without that key, they are those for which `isGlobal` is
    /// true.
    void readGlobalLayers(TransformerConfig& config, const std::function<bool(size_t layer)>& isGlobal) const;

    const Json& json;
};

}  // namespace lexiscope::neural
