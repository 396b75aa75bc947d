#include "core/models/hf/config_reader.h"

#include "core/base/strings.h"

namespace lexiscope::neural {
namespace {

double positiveIn(const Json& object, const std::string& key, double otherwise) {
    const Json value = object.value(key, Json()).is_null() ? Json(otherwise) : object[key];
    if (!value.is_number() || value.get<double>() <= 0)
        throw Error("This model's config.json needs {} as a number above 0.", key);
    return value;
}

}  // namespace

size_t ConfigReader::size(const std::string& key, size_t otherwise, size_t most) const {
    const Json value = json.value(key, Json()).is_null() ? Json(otherwise) : json[key];
    if (!value.is_number_integer() || value < 1 || value > most)
        throw Error("This model's config.json needs {} as a whole number from 1 to {}.", key, withCommas(most));
    return value.get<size_t>();
}

Rotary ConfigReader::rotary(Rotary usual, const std::string& baseKey, const std::string& layerType) const {
    Json own = Json::object();
    for (const char* key : {"rope_parameters", "rope_scaling"}) {
        const Json given = json.value(key, Json());
        if (given.is_object()) own.update(given.value(layerType, Json()).is_object() ? given[layerType] : given);
    }
    usual.base = positiveIn(own, "rope_theta", positiveIn(json, baseKey, usual.base));
    // An architecture that usually rotates whole heads has no code for rotating less.
    if (usual.fraction < 1)
        usual.fraction =
            std::min(1.0, positiveIn(own, "partial_rotary_factor", positiveIn(json, "rotary_pct", usual.fraction)));
    const auto type = valueOr(own, "rope_type", valueOr<std::string>(own, "type", "default"));
    if (type == "default") return usual;
    if (type != "linear" && type != "llama3")
        throw Error("This model's rotary positions are scaled by {}. Only linear and llama3 can be read.",
                    inQuotes(type));
    usual.slowing = positiveIn(own, "factor", 0);
    if (type == "linear") return usual;
    const double original = positiveIn(own, "original_max_position_embeddings", 0);
    usual.shortestSlowed = original / positiveIn(own, "high_freq_factor", 0);
    usual.whollySlowed = original / positiveIn(own, "low_freq_factor", 0);
    return usual;
}

void ConfigReader::readGlobalLayers(TransformerConfig& config, const std::function<bool(size_t)>& isGlobal) const {
    const std::vector<std::string> types = valueOr(json, "layer_types", std::vector<std::string>());
    if (!types.empty() && types.size() != config.layers)
        throw Error("This model's config.json has {} layer_types for {}.", types.size(),
                    countOf(config.layers, "layer"));
    for (size_t layer = 0; layer < config.layers; ++layer) {
        if (!types.empty() && types[layer] != "full_attention" && types[layer] != "sliding_attention")
            throw Error("This model's config.json has the layer type {}, a variant that cannot be read.",
                        inQuotes(types[layer]));
        config.globalLayers[layer] = types.empty() ? isGlobal(layer) : types[layer] == "full_attention";
    }
}

}  // namespace lexiscope::neural
