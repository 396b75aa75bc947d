#include "core/models/hf/architecture.h"

namespace lexiscope::neural {

HfArchitecture modernBertArchitecture() {
    return {.modelType = "modernbert",
            .className = "ModernBert",
            .options = {.causal = false,
                        .preNorm = true,
                        .activation = nn::Activation::ExactGelu,
                        .normEpsilon = 1e-5F,
                        .norm = nn::Norm::Kind::LayerWithoutBias,
                        .gated = true,
                        .normsEmbedding = true,
                        .biases = {false, false, false},
                        .positions = TransformerConfig::Positions::Rotary},
            .keys = {"hidden_size", "intermediate_size", "num_hidden_layers", "num_attention_heads",
                     "max_position_embeddings", "hidden_activation", "norm_eps"},
            .tensors = {{"vectors", "embeddings.tok_embeddings.weight"},
                        {"ln_e", "embeddings.norm"},
                        {"h.#.ln_1", "layers.#.attn_norm"},
                        {"h.#.attn.c_attn", "layers.#.attn.Wqkv"},
                        {"h.#.attn.c_proj", "layers.#.attn.Wo"},
                        {"h.#.ln_2", "layers.#.mlp_norm"},
                        {"h.#.mlp.c_fc", "layers.#.mlp.Wi"},
                        {"h.#.mlp.c_proj", "layers.#.mlp.Wo"},
                        {"ln_f", "final_norm"},
                        {"output", "decoder"},
                        {"task.dense", "head.dense"},
                        {"task.pooler", "head.dense"},
                        {"task.norm", "head.norm"},
                        {"task.classes", "classifier"},
                        {"task.choice", "classifier"},
                        {"task.tags", "classifier"},
                        {"task.span", "classifier"}},
            .prefix = "model.",
            .headActivation = nn::Activation::ExactGelu,
            .usual = {{"attention_bias", false},
                      {"mlp_bias", false},
                      {"norm_bias", false},
                      {"classifier_bias", false},
                      {"decoder_bias", true},
                      {"classifier_activation", "gelu"},
                      {"hidden_activation", "gelu"}},
            .readOptions = [](const ConfigReader& read, TransformerConfig& config) {
                config.rotary = read.rotary({160000}, "global_rope_theta", "full_attention");
                config.localRotary = read.rotary({}, "local_rope_theta", "sliding_attention");
                config.window = read.size("local_attention", 128) / 2;
                if (config.window == 0)
                    throw Error("This model's config.json sets local_attention to 1, a variant that cannot be read.");
                read.readGlobalLayers(
                    config, [&](size_t layer) { return layer % read.size("global_attn_every_n_layers", 3) == 0; });
            }};
}

}  // namespace lexiscope::neural
