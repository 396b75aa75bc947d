// Llama (Touvron et al. 2023), and the architectures that differ from it by an option.

#include "core/models/hf/architecture.h"

namespace lexiscope::neural {
namespace {

void readLlamaOptions(const ConfigReader& read, TransformerConfig& config) {
    config.sharedKvHeads = read.size("num_key_value_heads", config.heads, 1000);
    config.ownHeadSize =
        read.size("head_dim", config.ownHeadSize > 0 ? config.ownHeadSize : config.width / config.heads);
    config.rotary = config.localRotary = read.rotary({}, "rope_theta");
}

/// The library's window counts the query's own token, and null switches it off.
void readSlidingWindow(const ConfigReader& read, TransformerConfig& config) {
    if (read.json.value("sliding_window", Json(4096)).is_null()) return;
    config.window = read.size("sliding_window", 4096, 100'000'000) - 1;
    if (config.window == 0)
        throw Error("This model's config.json sets sliding_window to 1, a variant that cannot be read.");
}

void readQwenOptions(const ConfigReader& read, TransformerConfig& config) {
    readLlamaOptions(read, config);
    if (!read.flag("use_sliding_window", false)) return;
    readSlidingWindow(read, config);
    read.readGlobalLayers(config,
                          [&](size_t layer) { return layer < valueOr<size_t>(read.json, "max_window_layers", 28); });
}

}  // namespace

HfArchitecture llamaArchitecture() {
    return {.modelType = "llama",
            .className = "Llama",
            .options = {.causal = true,
                        .preNorm = true,
                        .activation = nn::Activation::Silu,
                        .normEpsilon = 1e-6F,
                        .norm = nn::Norm::Kind::Rms,
                        .gated = true,
                        .biases = {false, false, false},
                        .positions = TransformerConfig::Positions::Rotary},
            .keys = {"hidden_size", "intermediate_size", "num_hidden_layers", "num_attention_heads",
                     "max_position_embeddings", "hidden_act", "rms_norm_eps"},
            .tensors = {{"vectors", "embed_tokens.weight"},
                        {"h.#.ln_1", "layers.#.input_layernorm"},
                        {"h.#.attn.c_attn",
                         "layers.#.self_attn.q_proj|layers.#.self_attn.k_proj|layers.#.self_attn.v_proj"},
                        {"h.#.attn.q_norm", "layers.#.self_attn.q_norm"},
                        {"h.#.attn.k_norm", "layers.#.self_attn.k_norm"},
                        {"h.#.attn.c_proj", "layers.#.self_attn.o_proj"},
                        {"h.#.ln_2", "layers.#.post_attention_layernorm"},
                        {"h.#.mlp.c_fc", "layers.#.mlp.gate_proj|layers.#.mlp.up_proj"},
                        {"h.#.mlp.c_proj", "layers.#.mlp.down_proj"},
                        {"ln_f", "norm"},
                        {"output.weight", "lm_head.weight"},
                        {"task.classes", "score"},
                        {"task.choice", "score"}},
            .prefix = "model.",
            .tiedByDefault = false,
            .readOptions = [](const ConfigReader& read, TransformerConfig& config) {
                readLlamaOptions(read, config);
                config.biases.qkv = config.biases.output = read.flag("attention_bias", false);
                config.biases.mlp = read.flag("mlp_bias", false);
            }};
}

HfArchitecture mistralArchitecture() {
    HfArchitecture mistral = llamaArchitecture();
    mistral.modelType = "mistral";
    mistral.className = "Mistral";
    mistral.usual = {{"layer_types", nullptr}};
    mistral.readOptions = [](const ConfigReader& read, TransformerConfig& config) {
        readLlamaOptions(read, config);
        readSlidingWindow(read, config);
    };
    return mistral;
}

HfArchitecture qwen2Architecture() {
    HfArchitecture qwen = llamaArchitecture();
    qwen.modelType = "qwen2";
    qwen.className = "Qwen2";
    qwen.options.biases.qkv = true;
    qwen.readOptions = readQwenOptions;
    return qwen;
}

HfArchitecture qwen3Architecture() {
    HfArchitecture qwen = llamaArchitecture();
    qwen.modelType = "qwen3";
    qwen.className = "Qwen3";
    qwen.options.queryKeyNorm = true;
    qwen.options.ownHeadSize = 128;
    qwen.readOptions = [](const ConfigReader& read, TransformerConfig& config) {
        readQwenOptions(read, config);
        config.biases.qkv = config.biases.output = read.flag("attention_bias", false);
    };
    return qwen;
}

}  // namespace lexiscope::neural
