#include "core/models/tasks/tuning/backbone.h"

#include "core/api/stored_settings.h"
#include "core/models/common/stored_vocabulary.h"
#include "core/models/hf/adapter.h"
#include "core/models/tasks/tuning/lora.h"
#include "core/models/transformer/bert.h"
#include "core/models/transformer/gpt.h"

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
    const Declaration declaration = stored.contains("config")     ? checkpointDeclaration()
                                    : origin.at("model") == "gpt" ? gptFamily().declaration
                                                                  : bertFamily().declaration;
    return {declaration, migratedSettings(origin.at("settings"))};
}

BertConfig bareShape(const Tensors& stored, const Settings& settings, const Json& config) {
    if (!config.is_null()) {
        BertConfig shape = HfAdapter(config).configWith({});
        // A fine-tuned run keeps the number of position embeddings that it was trained with.
        if (stored.contains("labels") && stored.contains("wpe.weight"))
            shape.transformer.context = tensorNamed(stored, "wpe.weight", 2).shape[0];
        shape.limit = std::min(shape.limit, shape.transformer.context);
        return shape;
    }
    const bool causal = !stored.contains("tokenizer.rules");
    return {.transformer = (causal ? gpt2Options : bertOptions).with(settings),
            .vocabulary = tensorNamed(isAdapter(stored) ? baseWeightsIn(stored) : stored, "vectors", 2).shape[0],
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
