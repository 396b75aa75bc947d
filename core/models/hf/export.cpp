#include "core/models/hf/export.h"

#include <QRegularExpression>

#include "core/base/strings.h"
#include "core/models/hf/adapter.h"
#include "core/models/hf/tensor_layout.h"

namespace lexiscope::neural {
namespace {

/// Returns the architecture that has a trained network's options. Throws, naming a setting, if there is none.
const HfArchitecture& equivalentOf(const TransformerConfig& config) {
    using enum TransformerConfig::Positions;
    if (config.positions == Relative) throw noEquivalent("--positions relative");
    if (config.window > 0 && config.window + 1 < config.context)
        throw noEquivalent(fmt::format("--window {}", config.window));
    std::vector<std::string> has;
    std::vector<std::string> lacks;
    (config.positions == Rotary ? has : lacks).emplace_back("--positions rotary");
    (config.norm == nn::Norm::Kind::Rms ? has : lacks).emplace_back("--norm rms");
    (config.gated ? has : lacks).emplace_back("--mlp swiglu");
    if (lacks.empty()) return architectureNamed("llama");
    if (config.kvHeads() < config.heads) has.push_back(fmt::format("--kv-heads {}", config.kvHeads()));
    if (!config.biases.mlp) has.emplace_back("--biases false");
    if (has.empty()) return architectureNamed(config.causal ? "gpt2" : "bert");
    throw noEquivalent(config.causal ? fmt::format("{} without {}", has.front(), join(lacks, " and ")) : has.front());
}

Json writeConfig(const TransformerConfig& config, const HfArchitecture& architecture, const Tensors& weights) {
    const HfArchitecture::Keys& keys = architecture.keys;
    const char* model = config.gated                    ? "LlamaForCausalLM"
                        : config.causal                 ? "GPT2LMHeadModel"
                        : weights.contains("next.bias") ? "BertForPreTraining"
                                                        : "BertForMaskedLM";
    Json json{{"model_type", architecture.modelType},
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
    if (config.gated)
        json.update({{"num_key_value_heads", config.kvHeads()},
                     {"rope_theta", config.rotary.base},
                     {"attention_bias", config.biases.qkv},
                     {"mlp_bias", config.biases.mlp}});
    return json;
}

/// Returns a tensor's whole name. The tensors of a head have no prefix.
std::string prefixed(const std::string& name, const HfArchitecture& architecture) {
    static const QRegularExpression output(
        R"(^(cls|lm_head|embed_out|head|decoder|(pre_)?classifier|score|qa_outputs)\.)");
    if (qString(name).contains(output)) return name;
    return architecture.prefix + (name.starts_with("layer.") ? architecture.layerPrefix : "") + name;
}

/// Returns an entry's values in the order of the checkpoint.
Vector rearranged(std::span<const float> ours, const nn::Parameters::Entry& entry, const TensorLayout& layout) {
    Vector values(ours.size());
    const size_t block = ours.size() / std::max<size_t>(1, layout.order.size());
    for (size_t i = 0; i < ours.size(); ++i)
        values[layout.transposed      ? i % entry.columns * entry.rows + i / entry.columns
               : layout.order.empty() ? i
                                      : layout.order[i / block] * block + i % block] = ours[i];
    return values;
}

}  // namespace

Error noEquivalent(const std::string& setting) {
    return Error("This run has {}, which has no equivalent in transformers, so it cannot be exported for it.", setting);
}

Checkpoint exportNetwork(const TransformerConfig& config, const std::vector<nn::Parameters::Entry>& entries,
                         const Tensors& weights, const Json& imported) {
    const HfArchitecture& architecture = imported.is_null() ? equivalentOf(config) : HfAdapter(imported).architecture();
    Checkpoint result{imported.is_null() ? writeConfig(config, architecture, weights) : imported};
    const std::string positions = hfNames("wpe.weight", architecture)[0];
    const auto add = [&](const std::string& name, Vector values, std::vector<size_t> extents) {
        if (name == positions) {
            values.insert(values.begin(), skippedPositions(imported, architecture) * config.width, 0);
            extents[0] += skippedPositions(imported, architecture);
            result.config[architecture.keys.context] = extents[0];
        }
        result.tensors[prefixed(name, architecture)] = Tensor::of(std::move(values), std::move(extents));
    };
    // Fixed or absent positional encodings are written as position embeddings.
    if (architecture.options.learnsPositions() && !config.learnsPositions())
        add(positions, fixedPositions(config, config.context), {config.context, config.width});
    for (const nn::Parameters::Entry& entry : entries) {
        const TensorLayout layout(entry, architecture, config);
        const Vector values = rearranged(weights.at(entry.name).values<float>(), entry, layout);
        for (const float* next = values.data(); const auto& [name, shape] : layout.parts) {
            const float* first = std::exchange(next, next + shape.front() * (shape.size() > 1 ? shape.back() : 1));
            add(name, Vector(first, next), shape);
        }
    }
    for (const char* stale : {"torch_dtype", "dtype"}) result.config.erase(stale);
    return result;
}

}  // namespace lexiscope::neural
