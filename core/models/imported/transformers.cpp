#include "core/models/imported/transformers.h"

#include <QRegularExpression>

#include "core/base/strings.h"
#include "core/formats/tokenizer_files.h"
#include "core/models/common/stored_vocabulary.h"
#include "core/models/hf/adapter.h"
#include "core/models/tasks/tuning/hf_heads.h"
#include "core/models/tasks/tuning/tuned_transformer.h"
#include "core/models/transformer/bert_model.h"
#include "core/models/transformer/gpt.h"

namespace lexiscope::neural {
namespace {

std::shared_ptr<const Model> loadImported(const Tensors& stored, const Settings& settings, bool labelling) {
    const Json json = loadJson(stored, "config");
    const HfAdapter adapter(json);
    const Tensors tensors = checkpointTensors(stored);
    const BertConfig config = adapter.configWith(tensors);
    const nn::Parameters::Source theirs = adapter.source(tensors);
    Tensors weights = stored;
    weights["vectors"] = theirs({"vectors", config.vocabulary, config.transformer.width}).tensor;
    const auto source = [=](const nn::Parameters::Entry& entry) {
        if (nn::Parameters::isUntrained(stored)) return nn::Parameters::sourceOf(stored)(entry);
        nn::Parameters::Stored found =
            entry.name == "vectors" ? nn::Parameters::Stored{weights.at("vectors")} : theirs(entry);
        found.precision = nn::Parameters::precisionOf(stored);
        return found;
    };
    if (const auto task = labelling ? checkpointTask(json, tensors) : std::nullopt)
        return loadTunedTransformer(Backbone(stored, settings), *task, weights, source);
    if (adapter.isCausal()) {
        return std::make_shared<GptModel>(gptArchitecture(config.transformer), weights, settings,
                                          Lexicon(loadTokenizer(stored)), source);
    }
    if (!config.predictsTokens) return std::make_shared<EncoderModel>(config, weights, source);
    return std::make_shared<BertModel>(config, weights, source);
}

Family importedFamily(std::string name, std::string title, std::vector<std::string_view> capabilities) {
    capabilities.insert(capabilities.end(), {WordVectors::capability, Contextual::capability, Attention::capability,
                                             Traceable::capability, Patchable::capability, tunableTransformer});
    const bool labelling = capabilities.front() == Labeller::capability;
    return {.name = std::move(name),
            .title = std::move(title),
            .summary = "A transformer trained elsewhere.",
            .capabilities = std::move(capabilities),
            .declaration = checkpointDeclaration(),
            .load = [labelling](const Tensors& stored, const Settings& settings) {
                return loadImported(stored, settings, labelling);
            }};
}

}  // namespace

ImportedCheckpoint importCheckpoint(const Path& folder, const std::optional<HubVersion>& version) {
    const Json json = readCheckpointConfig(folder);
    const HfAdapter adapter(json);
    Tensors tensors = readCheckpointTensors(folder);
    const BertConfig config = adapter.configWith(tensors);
    const PieceTokenizer tokenizer = readTokenizer(folder, adapter.architecture().modelType, config.vocabulary);
    if (adapter.isCausal() && json.contains("pooling_mode") && json["pooling_mode"] != "mean")
        throw Error("This GPT's pooling mode is {}. Only the mean can be read for it.", toText(json["pooling_mode"]));
    if (!adapter.isCausal() && tokenizer.rules().first.empty())
        throw Error("The tokeniser of {} puts no token such as [CLS] before a text, which a {} needs.", folder.string(),
                    adapter.architecture().modelType);
    const auto task = checkpointTask(json, tensors);
    const Family family = task                    ? importedLabellerFamily()
                          : adapter.isCausal()    ? importedGptFamily()
                          : config.predictsTokens ? importedBertFamily()
                                                  : importedEncoderFamily();
    const Settings settings(family.declaration, {{"architecture", adapter.architecture().modelType},
                                                 {"repository", version ? version->repository : ""},
                                                 {"revision", version ? version->commit : ""},
                                                 {"tokenizer", tokenizer.rules().kind()},
                                                 {"dim", config.transformer.width},
                                                 {"layers", config.transformer.layers},
                                                 {"heads", config.transformer.heads},
                                                 {"context", config.limit},
                                                 {"tie", config.tied}});
    const size_t parameters =
        adapter.isCausal()
            ? Network(gptArchitecture(config.transformer), tokenizer.vocabulary(), settings).parameters.count()
            : BertNetwork(config).parameters.count();
    Tensors weights = storeTokenizer(tokenizer);
    weights["config"] = storeJson(json);
    if (version) {
        weights["hub"] = storeJson({{"repository", version->repository}, {"commit", version->commit}});
    } else {
        weights.merge(tensors);
    }
    family.load(weights, settings);  // Loading checks every tensor.
    Warnings warnings = doubtsAbout(tokenizer);
    if (const std::string model = join(valueOr(json, "architectures", Words()), " ");
        !task && qString(model).contains(QRegularExpression("Classification|QuestionAnswering|Choice")))
        warnings.push_back(
            fmt::format("The task head of this {} cannot be read, so only the network below it was imported.", model));
    return {family.name,
            settings.json(),
            {config.vocabulary, config.transformer.width, parameters},
            std::move(weights),
            std::move(warnings)};
}

Family importedGptFamily() {
    return importedFamily("imported-gpt", "Imported GPT", {CausalLm::capability, continuableLm});
}

Family importedBertFamily() {
    return importedFamily("imported-bert", "Imported BERT", {MaskedLm::capability});
}

Family importedEncoderFamily() {
    return importedFamily("imported-encoder", "Imported encoder", {});
}

Family importedLabellerFamily() {
    return importedFamily("imported-labeller", "Imported task model", {Labeller::capability});
}

}  // namespace lexiscope::neural
