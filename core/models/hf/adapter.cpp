#include "core/models/hf/adapter.h"

#include <QRegularExpression>
#include <array>
#include <numeric>

#include "core/base/strings.h"
#include "core/formats/hub_cache.h"
#include "core/models/common/family.h"
#include "core/models/common/stored_vocabulary.h"
#include "core/models/hf/tensor_layout.h"

namespace lexiscope::neural {
namespace {

const HfArchitecture& architectureOf(const Json& config) {
    const HfArchitecture& architecture = architectureNamed(valueOr<std::string>(config, "model_type", ""));
    const bool causal = architecture.options.causal;
    Json usual{{"position_embedding_type", "absolute"},
               {"scale_attn_weights", true},
               {"scale_attn_by_inverse_layer_idx", false},
               {"add_cross_attention", false},
               {"auto_map", nullptr},
               {"quantization_config", nullptr},
               {"pruned_heads", Json::object()},
               {"is_causal", causal},
               {"is_decoder", causal ? config.value("is_decoder", Json()) : Json(false)}};
    usual.update(architecture.usual);
    for (const auto& [key, value] : usual.items()) {
        if (const Json own = config.value(key, value); own != value && !own.is_null())
            throw Error("This model's config.json sets {} to {}, a variant that cannot be read.", key, toText(own));
    }
    return architecture;
}

nn::Activation activationNamed(const std::string& name) {
    if (name == "gelu") return nn::Activation::ExactGelu;
    if (name == "gelu_new" || name == "gelu_fast" || name == "gelu_pytorch_tanh") return nn::Activation::Gelu;
    if (name == "silu" || name == "swish") return nn::Activation::Silu;
    throw Error("This model's activation is {}. Only GELU and SiLU can be read.", inQuotes(name));
}

TransformerConfig readTransformer(const ConfigReader& read, const HfArchitecture& architecture) {
    const HfArchitecture::Keys& keys = architecture.keys;
    TransformerConfig config = architecture.options;
    config.width = read.size(keys.width);
    const size_t positions = read.size(keys.context, 0, config.learnsPositions() ? 100000 : 100'000'000);
    config.context = config.learnsPositions()
                         ? positions - std::min(positions - 1, skippedPositions(read.json, architecture))
                         : std::min(positions, HfAdapter::longestContext);
    config.mlpWidth = read.size(keys.mlpWidth, 4 * config.width, 400000);
    config.layers = read.size(keys.layers, 0, TransformerConfig::mostLayers);
    config.heads = read.size(keys.heads, 0, 1000);
    if (!keys.normEpsilon.empty()) config.normEpsilon = valueOr(read.json, keys.normEpsilon, config.normEpsilon);
    config.activation =
        activationNamed(valueOr<std::string>(read.json, keys.activation, activationName(config.activation)));
    if (architecture.readOptions) architecture.readOptions(read, config);
    if (config.ownHeadSize == 0 && config.width % config.heads != 0)
        throw Error("This model's config.json has {} heads, which cannot share a width of {}.", config.heads,
                    config.width);
    if (config.heads % config.kvHeads() != 0)
        throw Error("This model's config.json has {} heads, which cannot share {} key-value heads evenly.",
                    config.heads, config.kvHeads());
    return config;
}

BertConfig readConfig(const Json& json, const HfArchitecture& architecture) {
    const ConfigReader read{json};
    const HfArchitecture::Keys& keys = architecture.keys;
    const TransformerConfig config = readTransformer(read, architecture);
    return {.transformer = config,
            .vocabulary = read.size("vocab_size", 0, 10'000'000),
            .segments = keys.segments.empty() ? 0 : read.size(keys.segments, 2),
            .tied = valueOr(json, "tie_word_embeddings", architecture.tiedByDefault),
            .limit = std::min(config.context, read.size("max_seq_length", config.context, 100'000'000)),
            .pooling = valueOr<std::string>(json, "pooling_mode", "") == "cls"   ? Contextual::Pooling::First
                       : valueOr<std::string>(json, "pooling_mode", "") == "max" ? Contextual::Pooling::Max
                                                                                 : Contextual::Pooling::Mean};
}

/// Puts tensors end to end, leaves out the first `skipped` rows, and takes equal blocks of the rest in `order`.
Tensor joined(std::vector<Tensor> parts, size_t skipped, const std::vector<size_t>& order) {
    if (parts.size() == 1 && skipped == 0 && order.empty()) return parts.front();
    if (std::ranges::any_of(parts, [&](const Tensor& part) { return part.dtype != parts.front().dtype; }))
        std::ranges::transform(parts, parts.begin(), asFloats);
    const auto bytes = std::make_shared<std::vector<char>>();
    bytes->reserve(std::accumulate(parts.begin(), parts.end(), size_t{0},
                                   [](size_t total, const Tensor& part) { return total + part.bytes.size(); }));
    for (const Tensor& part : parts) {
        const std::string_view own = part.bytes.substr(skipped * (part.bytes.size() / part.shape[0]));
        const size_t blocks = std::max<size_t>(1, order.size());
        for (size_t i = 0; i < blocks; ++i) {
            const std::string_view block =
                own.substr(order.empty() ? 0 : order[i] * own.size() / blocks, own.size() / blocks);
            bytes->insert(bytes->end(), block.begin(), block.end());
        }
        evict(part);
    }
    return {parts.front().dtype, {}, {bytes->data(), bytes->size()}, bytes};
}

}  // namespace

const HfArchitecture& architectureNamed(const std::string& type) {
    static const std::array all{gpt2Architecture(),       gptNeoXArchitecture(),    llamaArchitecture(),
                                mistralArchitecture(),    qwen2Architecture(),      qwen3Architecture(),
                                bertArchitecture(),       distilBertArchitecture(), robertaArchitecture(),
                                xlmRobertaArchitecture(), mpnetArchitecture(),      modernBertArchitecture()};
    Words known;
    for (const HfArchitecture& each : all) {
        if (known.emplace_back(each.modelType) == type) return each;
    }
    throw Error("This model's architecture is {}. Only {} and {} can be read.",
                type.empty() ? "not named by a model_type in its config.json" : inQuotes(type),
                join({known.begin(), known.end() - 1}, ", "), known.back());
}

std::string activationName(nn::Activation activation) {
    return activation == nn::Activation::Silu ? "silu" : activation == nn::Activation::ExactGelu ? "gelu" : "gelu_new";
}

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
    // ModernBERT's task heads begin with the same two layers.
    if (config.transformer.normsEmbedding) config.predictsTokens = has(tensors, "output.bias");
    config.predictsNext = has(tensors, "next.weight");
    return config;
}

nn::Parameters::Source HfAdapter::source(const Tensors& tensors) const {
    return [adapter = *this, tensors](const nn::Parameters::Entry& entry) {
        const HfArchitecture& architecture = adapter.architecture_;
        const bool tied = adapter.config_.tied;
        TensorLayout layout(entry, architecture, adapter.config_.transformer);
        std::string& first = layout.parts.front().name;
        // Of two tied tensors, a file keeps either one.
        const std::string twin = entry.name == "vectors" && tied ? hfNames("output.weight", architecture)[0]
                                 : entry.name == "output.bias"
                                     ? qString(first).replace(".bias", ".decoder.bias").toStdString()
                                 : entry.name == "output.weight" && !tensors.contains(first) ? "lm_head.weight"
                                                                                             : first;
        // An untied output layer has both biases, and uses only its decoder's.
        if ((!tensors.contains(first) || !tied) && tensors.contains(twin)) first = twin;
        const size_t skipped = entry.name == "wpe.weight" ? adapter.skippedPositions_ : 0;
        layout.parts.front().shape[0] += skipped;
        std::vector<Tensor> parts;
        for (const auto& [name, shape] : layout.parts) {
            if (!tensors.contains(name)) throw Error("The weights lack the tensor “{}”.", name);
            const Tensor& part = tensors.at(name);
            requireShape(part, name, shape);
            const bool isLarge = entry.name == "vectors" || entry.use != nn::Parameters::Use::Lookup;
            parts.push_back(isLarge && (part.dtype == "F16" || part.dtype == "BF16") ? part : asFloats(part));
        }
        return nn::Parameters::Stored{joined(std::move(parts), skipped, layout.order), layout.transposed};
    };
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
