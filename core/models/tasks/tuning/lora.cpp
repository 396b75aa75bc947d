#include "core/models/tasks/tuning/lora.h"

#include "core/models/common/stored_vocabulary.h"
#include "core/models/hf/adapter.h"

namespace lexiscope::neural {
namespace {

constexpr std::string_view basePrefix = "base/";

/// Returns a layer's name, given that of its weights. Any other name gives one that no tensor starts with.
std::string adaptedLayer(const std::string& weights) {
    return weights.ends_with(".weight") ? weights.substr(0, weights.rfind('.')) : weights + '/';
}

}  // namespace

Declaration loraDeclaration(size_t rank) {
    return {Setting{"lora-rank", "LoRA rank", rank,
                    rank == 0
                        ? "Freeze the base and learn a change of this rank to its matrices; 0 fine-tunes every weight."
                        : "The rank of the change that is learned to each of the frozen base's matrices."}
                .between(rank == 0 ? 0 : 1, 1024),
            Setting{"lora-alpha", "LoRA α", 16.0, "LoRA multiplies its change by α / rank."}
                .between(1e-3, 1e4)
                .asAdvanced(),
            Setting{"lora-targets", "LoRA targets", "attention", "Adapt only attention's projections, or the MLPs too."}
                .oneOf({"attention", "all"})
                .asAdvanced()};
}

TransformerConfig withLora(TransformerConfig config, const Settings& settings) {
    config.attentionLora = {settings.count("lora-rank"), static_cast<float>(settings.real("lora-alpha"))};
    if (settings.text("lora-targets") == "all") config.mlpLora = config.attentionLora;
    return config;
}

bool isLoraWeight(const nn::Parameters::Entry& entry) {
    return entry.name.ends_with(nn::Lora::down) || entry.name.ends_with(nn::Lora::up);
}

nn::Parameters::Source pretrainedSource(const Tensors& stored) {
    if (!stored.contains("config") || stored.contains("origin")) return nn::Parameters::sourceOf(stored);
    return HfAdapter(loadJson(stored, "config")).source(checkpointTensors(stored));
}

Tensors adapterMark(const Settings& settings) {
    return {{"lora", storeJson({{"scale", withLora(gpt2Options, settings).attentionLora.scale()}})}};
}

bool isAdapter(const Tensors& stored) {
    return stored.contains("lora");
}

Tensors withBaseWeights(Tensors adapter, const Tensors& base) {
    for (const auto& [name, tensor] : base) adapter[std::string(basePrefix) + name] = tensor;
    return adapter;
}

Tensors baseWeightsIn(const Tensors& adapter) {
    Tensors base;
    for (const auto& [name, tensor] : adapter) {
        if (name.starts_with(basePrefix)) base[name.substr(basePrefix.size())] = tensor;
    }
    if (base.empty())
        throw Error(
            "A LoRA run holds only its adapter, so no other run can be built on it. Export it for Hugging Face, and "
            "import that.");
    return base;
}

nn::Parameters::Source mergedSource(const Tensors& adapter) {
    return [adapter, base = pretrainedSource(baseWeightsIn(adapter)),
            scale = loadJson(adapter, "lora").at("scale").get<float>()](const nn::Parameters::Entry& entry) {
        if (adapter.contains(entry.name)) return nn::Parameters::sourceOf(adapter)(entry);
        const std::string layer = adaptedLayer(entry.name);
        if (!adapter.contains(layer + nn::Lora::down)) {
            nn::Parameters::Stored frozen = base(entry);
            frozen.precision = nn::Parameters::precisionOf(adapter);
            return frozen;
        }
        const Tensor& down = tensorNamed(adapter, layer + nn::Lora::down, 2);
        const Tensor& up = tensorNamed(adapter, layer + nn::Lora::up, 2);
        const size_t rank = down.shape[0];
        requireShape(down, layer + nn::Lora::down, {rank, entry.columns});
        requireShape(up, layer + nn::Lora::up, {entry.rows, rank});
        Vector scaled(up.values<float>().size());
        addScaled(scaled, scale, up.values<float>());
        const Tensor frozen = nn::Parameters::floatsOf(entry, base);
        Vector merged(entry.rows * entry.columns);
        kernels::matmul(kernels::View{scaled.data(), entry.rows, rank},
                        kernels::View{down.values<float>().data(), rank, entry.columns},
                        {merged.data(), entry.columns, frozen.values<float>().data(), entry.columns});
        evict(frozen);
        return nn::Parameters::Stored{Tensor::of(std::move(merged), entry.shape()), false,
                                      nn::Parameters::precisionOf(adapter)};
    };
}

void addFrozenWeights(Estimate& estimate, const nn::Parameters& parameters, const Tensors& base) {
    if (parameters.borrowedCount() == 0) return;
    const nn::Parameters::Entry& embedding = parameters.entries().front();
    const size_t bytesEach =
        pretrainedSource(base)(embedding).tensor.bytes.size() / (embedding.rows * embedding.columns);
    // The weights are in memory as the base model, in the network that trains, and merged for validation.
    estimate.memoryBytes += 3 * bytesEach * parameters.borrowedCount();
    estimate.parameters += parameters.borrowedCount();
}

}  // namespace lexiscope::neural
