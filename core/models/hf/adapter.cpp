#include "core/models/hf/adapter.h"

#include <QRegularExpression>
#include <array>

#include "core/base/strings.h"
#include "core/formats/hub_cache.h"
#include "core/models/common/family.h"
#include "core/models/common/stored_vocabulary.h"

namespace lexiscope::neural {
namespace {

/// Returns the names of the checkpoint's tensors that make up one of ours.
std::vector<std::string> hfNames(const std::string& ours, const HfArchitecture& architecture) {
    static const QRegularExpression number(R"((?<=^h\.)\d+)");
    const QString layer = number.match(qString(ours)).captured();
    const std::string general = qString(ours).replace(number, "#").toStdString();
    const auto found =
        std::ranges::find_if(architecture.tensors, [&](const auto& each) { return general.starts_with(each.first); });
    if (found == architecture.tensors.end()) return {ours};
    std::vector<std::string> names;
    for (QString name : qString(found->second).split('|'))
        names.push_back(name.replace('#', layer).toStdString() + general.substr(found->first.size()));
    return names;
}

bool isTransposed(const nn::Parameters::Entry& entry, const HfArchitecture& architecture) {
    return architecture.transposesLinear && entry.use == nn::Parameters::Use::Matmul;
}

/// Returns the shape of each of the checkpoint's tensors that make up one of ours.
std::vector<size_t> hfShape(const nn::Parameters::Entry& entry, const HfArchitecture& architecture, size_t parts) {
    if (entry.isVector || entry.name.ends_with(".bias")) return {entry.rows * entry.columns / parts};
    return isTransposed(entry, architecture) ? std::vector{entry.columns, entry.rows}
                                             : std::vector{entry.rows / parts, entry.columns};
}

size_t skippedPositions(const Json& config, const HfArchitecture& architecture) {
    return architecture.positionsFollowPadding
               ? 1 + std::clamp<int64_t>(valueOr<int64_t>(config, "pad_token_id", 1), 0, 100000)
               : 0;
}

const HfArchitecture& architectureNamed(const std::string& type) {
    static const std::array all{gpt2Architecture(), bertArchitecture(), distilBertArchitecture(),
                                robertaArchitecture()};
    Words known;
    for (const HfArchitecture& each : all) {
        if (known.emplace_back(each.modelType) == type) return each;
    }
    throw Error("This model's architecture is {}. Only {} and {} can be read.",
                type.empty() ? "not named by a model_type in its config.json" : inQuotes(type),
                join({known.begin(), known.end() - 1}, ", "), known.back());
}

const HfArchitecture& architectureOf(const Json& config) {
    const HfArchitecture& architecture = architectureNamed(valueOr<std::string>(config, "model_type", ""));
    const bool causal = architecture.options.causal;
    const Json usual{{"position_embedding_type", "absolute"},
                     {"scale_attn_weights", true},
                     {"scale_attn_by_inverse_layer_idx", false},
                     {"add_cross_attention", false},
                     {"auto_map", nullptr},
                     {"quantization_config", nullptr},
                     {"pruned_heads", Json::object()},
                     {"is_causal", causal},
                     {"is_decoder", causal ? config.value("is_decoder", Json()) : Json(false)}};
    for (const auto& [key, value] : usual.items()) {
        if (const Json own = config.value(key, value); own != value && !own.is_null())
            throw Error("This model's config.json sets {} to {}, a variant that cannot be read.", key, toText(own));
    }
    return architecture;
}

std::string activationName(nn::Activation activation) {
    return activation == nn::Activation::ExactGelu ? "gelu" : "gelu_new";
}

BertConfig readConfig(const Json& json, const HfArchitecture& architecture) {
    const auto size = [&](const std::string& key, size_t otherwise = 0, size_t most = 100000) {
        const Json value = json.value(key, Json()).is_null() ? Json(otherwise) : json[key];
        if (!value.is_number_integer() || value < 1 || value > most)
            throw Error("This model's config.json needs {} as a whole number from 1 to {}.", key, withCommas(most));
        return value.get<size_t>();
    };
    const HfArchitecture::Keys& keys = architecture.keys;
    TransformerConfig config = architecture.options;
    config.width = size(keys.width);
    const size_t positions = size(keys.context);
    config.context = positions - std::min(positions - 1, skippedPositions(json, architecture));
    config.mlpWidth = size(keys.mlpWidth, 4 * config.width, 400000);
    config.layers = size(keys.layers, 0, 1000);
    config.heads = size(keys.heads, 0, 1000);
    if (config.width % config.heads != 0)
        throw Error("This model's config.json has {} heads, which cannot share a width of {}.", config.heads,
                    config.width);
    if (!keys.normEpsilon.empty()) config.normEpsilon = valueOr(json, keys.normEpsilon, config.normEpsilon);
    const auto activation = valueOr<std::string>(json, keys.activation, activationName(config.activation));
    if (activation != "gelu" && activation != "gelu_new" && activation != "gelu_pytorch_tanh")
        throw Error("This model's activation is {}. Only GELU can be read.", inQuotes(activation));
    config.activation = activation == "gelu" ? nn::Activation::ExactGelu : nn::Activation::Gelu;
    return {.transformer = config,
            .vocabulary = size("vocab_size", 0, 10'000'000),
            .segments = keys.segments.empty() ? 0 : size(keys.segments, 2),
            .tied = valueOr(json, "tie_word_embeddings", true),
            .limit = std::min(config.context, size("max_seq_length", config.context)),
            .pooling = valueOr<std::string>(json, "pooling_mode", "") == "cls"   ? Contextual::Pooling::First
                       : valueOr<std::string>(json, "pooling_mode", "") == "max" ? Contextual::Pooling::Max
                                                                                 : Contextual::Pooling::Mean};
}

Json writeConfig(const TransformerConfig& config, const HfArchitecture& architecture, const Tensors& weights) {
    const HfArchitecture::Keys& keys = architecture.keys;
    const char* model = config.causal                   ? "GPT2LMHeadModel"
                        : weights.contains("next.bias") ? "BertForPreTraining"
                                                        : "BertForMaskedLM";
    return {{"model_type", architecture.modelType},
            {"architectures", Json::array({model})},
            {"vocab_size", weights.at("vectors").shape[0]},
            {keys.width, config.width},
            {keys.mlpWidth, config.mlpWidth},
            {keys.layers, config.layers},
            {keys.heads, config.heads},
            {keys.context, config.context},
            {keys.activation, activationName(config.activation)},
            {keys.normEpsilon, Json::parse(fmt::format("{}", config.normEpsilon))},
            {"tie_word_embeddings", !weights.contains("output.weight")}};
}

/// Returns what stands before the name of a tensor. The tensors of a head have no prefix.
std::string prefixFor(const std::string& name, const HfArchitecture& architecture) {
    static const QRegularExpression output(R"(^(cls|lm_head|(pre_)?classifier|score|qa_outputs)\.)");
    if (qString(name).contains(output)) return "";
    return architecture.prefix + (name.starts_with("layer.") ? architecture.layerPrefix : "");
}

}  // namespace

HfAdapter::HfAdapter(const Json& config)
    : architecture_(architectureOf(config)),
      config_(readConfig(config, architecture_)),
      skippedPositions_(skippedPositions(config, architecture_)) {}

bool HfAdapter::has(const Tensors& tensors, const std::string& name) const {
    return tensors.contains(hfNames(name, architecture_).front());
}

BertConfig HfAdapter::configWith(const Tensors& tensors) const {
    BertConfig config = config_;
    config.predictsTokens = has(tensors, "head.dense.weight") || has(tensors, "head.norm.weight");
    config.predictsNext = has(tensors, "next.weight");
    return config;
}

nn::Parameters::Source HfAdapter::source(const Tensors& tensors) const {
    return [&architecture = architecture_, tied = config_.tied, offset = skippedPositions_,
            &tensors](const nn::Parameters::Entry& entry) {
        std::vector<std::string> names = hfNames(entry.name, architecture);
        // Of two tied tensors, a file keeps either one.
        const std::string twin = entry.name == "vectors" && tied ? hfNames("output.weight", architecture)[0]
                                 : entry.name == "output.bias"
                                     ? qString(names[0]).replace(".bias", ".decoder.bias").toStdString()
                                     : names[0];
        // An untied output layer has both biases, and uses only its decoder's.
        if ((!tensors.contains(names[0]) || !tied) && tensors.contains(twin)) names[0] = twin;

        std::vector<size_t> shape = hfShape(entry, architecture, names.size());
        const size_t skipped = entry.name == "wpe.weight" ? offset : 0;
        shape[0] += skipped;
        std::vector<float> joined;
        for (const std::string& name : names) {
            if (!tensors.contains(name)) throw Error("The weights lack the tensor “{}”.", name);
            requireShape(tensors.at(name), name, shape);
            const Tensor part = asFloats(tensors.at(name));
            if (names.size() == 1 && skipped == 0)
                return nn::Parameters::Stored{part, isTransposed(entry, architecture)};
            const auto values = part.values<float>().subspan(skipped * entry.columns);
            joined.reserve(entry.rows * entry.columns);
            joined.insert(joined.end(), values.begin(), values.end());
            evict(part);
        }
        return nn::Parameters::Stored{Tensor::of(std::move(joined))};
    };
}

Error noEquivalent(const std::string& setting) {
    return Error("This run has {}, which has no equivalent in transformers, so it cannot be exported for it.", setting);
}

Checkpoint exportNetwork(const TransformerConfig& config, const std::vector<nn::Parameters::Entry>& entries,
                         const Tensors& weights, const Json& imported) {
    if (config.positions == TransformerConfig::Positions::Relative) throw noEquivalent("--positions relative");
    if (config.window > 0 && config.window + 1 < config.context)
        throw noEquivalent(fmt::format("--window {}", config.window));
    const HfArchitecture& architecture =
        imported.is_null() ? architectureNamed(config.causal ? "gpt2" : "bert") : architectureOf(imported);
    Checkpoint result{imported.is_null() ? writeConfig(config, architecture, weights) : imported};
    const auto add = [&](const std::string& name, std::vector<float> values, std::vector<size_t> extents) {
        if (name == hfNames("wpe.weight", architecture)[0]) {
            values.insert(values.begin(), skippedPositions(imported, architecture) * config.width, 0);
            extents[0] += skippedPositions(imported, architecture);
            result.config[architecture.keys.context] = extents[0];
        }
        result.tensors[prefixFor(name, architecture) + name] = Tensor::of(std::move(values), std::move(extents));
    };
    // Fixed or absent positional encodings are written as position embeddings. Learned ones overwrite them below.
    add(hfNames("wpe.weight", architecture)[0], fixedPositions(config, config.context), {config.context, config.width});
    for (const nn::Parameters::Entry& entry : entries) {
        const std::vector<std::string> names = hfNames(entry.name, architecture);
        const std::span<const float> ours = weights.at(entry.name).values<float>();
        for (size_t part = 0, size = ours.size() / names.size(); part < names.size(); ++part) {
            std::vector<float> values(size);
            for (size_t i = 0; i < size; ++i)
                values[i] = ours[isTransposed(entry, architecture) ? i % entry.rows * entry.columns + i / entry.rows
                                                                   : part * size + i];
            add(names[part], std::move(values), hfShape(entry, architecture, names.size()));
        }
    }
    return result;
}

Declaration checkpointDeclaration() {
    const auto text = [](const char* key, const char* label, const char* help) {
        return Setting{key, label, "", help};
    };
    return Declaration{text("architecture", "Architecture", "The model_type of its config.json."),
                       text("repository", "Repository", "The model's name on huggingface.co, if it came from there."),
                       text("revision", "Revision", "The commit that was downloaded."),
                       text("tokenizer", "Tokeniser", "The kind of tokeniser that it came with.")} +
           shapeDeclaration({"dim", "layers", "heads", "context", "tie"});
}

Tensors checkpointTensors(const Tensors& stored) {
    if (!stored.contains("hub")) return stored;
    const Json version = loadJson(stored, "hub");
    const std::string repository = version.at("repository");
    const std::string commit = version.at("commit");
    const Path folder = HubCache(repository).snapshot(commit);
    if (!exists(folder / "model.safetensors") && !exists(folder / "model.safetensors.index.json")) {
        throw MissingDownload(
            fmt::format("The weights of {} are not in the Hugging Face cache ({}).", repository, folder.string()),
            fmt::format("hf:{}@{}", repository, commit));
    }
    return readCheckpointTensors(folder);
}

}  // namespace lexiscope::neural
