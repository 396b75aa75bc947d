#include "core/models/tuning/backbone.h"

#include "core/api/stored_settings.h"
#include "core/models/catalogue.h"
#include "core/models/stored_vocabulary.h"
#include "core/models/transformer/published.h"

namespace lexiscope::neural {
namespace {

Tensors withOrigin(const Base& base) {
    Tensors stored = base.weights();
    stored.emplace("origin", storeJson({{"model", base.family}, {"settings", base.settings}}));
    return stored;
}

Settings originalSettings(const Tensors& stored, const Settings& own) {
    if (!stored.contains("origin")) return own;
    const Json origin = loadJson(stored, "origin");
    return {familyNamed(origin.at("model").get<std::string>()).declaration, migratedSettings(origin.at("settings"))};
}

BertShape bareShape(const Tensors& stored, const Settings& settings, const Json& config) {
    if (!config.is_null()) {
        BertShape shape = Published(config).shapeWith({});
        // A tuned run keeps the table of positions that it was trained with.
        if (stored.contains("labels")) shape.transformer.context = tensorNamed(stored, "wpe.weight", 2).shape[0];
        shape.limit = std::min(shape.limit, shape.transformer.context);
        return shape;
    }
    const bool causal = !stored.contains("tokenizer.rules");
    return {.transformer =
                TransformerShape::of(causal ? TransformerShape::Kind::Gpt : TransformerShape::Kind::Bert, settings),
            .vocabulary = tensorNamed(stored, "vectors", 2).shape[0],
            .predictsTokens = false,
            .predictsNext = false};
}

}  // namespace

Backbone::Backbone(const Base& base) : Backbone(withOrigin(base), {}) {}

Backbone::Backbone(const Tensors& stored, const Settings& own)
    : settings(originalSettings(stored, own)),
      config(stored.contains("config") ? loadJson(stored, "config") : Json()),
      shape(bareShape(stored, settings, config)) {
    for (const auto& [name, tensor] : stored) {
        const std::string part = name.substr(0, name.find('.'));
        if (part == "vocabulary" || part == "merges" || part == "tokenizer" || part == "config" || part == "origin")
            description[name] = tensor;
    }
    if (!isCausal()) {
        pieces = std::make_shared<PieceTokenizer>(loadTokenizer(stored));
    } else {
        lexicon = std::make_shared<Lexicon>(config.is_null() ? loadLexicon(stored, settings)
                                                             : Lexicon(loadTokenizer(stored)));
    }
}

}  // namespace lexiscope::neural
