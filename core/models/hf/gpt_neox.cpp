#include "core/models/hf/architecture.h"

namespace lexiscope::neural {

HfArchitecture gptNeoXArchitecture() {
    return {.modelType = "gpt_neox",
            .className = "GPTNeoX",
            .options = {.causal = true,
                        .preNorm = true,
                        .activation = nn::Activation::ExactGelu,
                        .normEpsilon = 1e-5F,
                        .positions = TransformerConfig::Positions::Rotary},
            .keys = {"hidden_size", "intermediate_size", "num_hidden_layers", "num_attention_heads",
                     "max_position_embeddings", "hidden_act", "layer_norm_eps"},
            .tensors = {{"vectors", "embed_in.weight"},
                        {"h.#.ln_1", "layers.#.input_layernorm"},
                        {"h.#.attn.c_attn", "layers.#.attention.query_key_value"},
                        {"h.#.attn.c_proj", "layers.#.attention.dense"},
                        {"h.#.ln_2", "layers.#.post_attention_layernorm"},
                        {"h.#.mlp.c_fc", "layers.#.mlp.dense_h_to_4h"},
                        {"h.#.mlp.c_proj", "layers.#.mlp.dense_4h_to_h"},
                        {"ln_f", "final_layer_norm"},
                        {"output.weight", "embed_out.weight"},
                        {"task.classes", "score"},
                        {"task.choice", "score"}},
            .prefix = "gpt_neox.",
            .interleavesHeads = true,
            .tiedByDefault = false,
            .readOptions = [](const ConfigReader& read, TransformerConfig& config) {
                config.parallel = read.flag("use_parallel_residual", true);
                config.biases.qkv = config.biases.output = read.flag("attention_bias", true);
                config.rotary = read.rotary({.fraction = 0.25}, "rotary_emb_base");
            }};
}

}  // namespace lexiscope::neural
