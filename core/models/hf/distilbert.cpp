#include "core/models/hf/architecture.h"

namespace lexiscope::neural {

HfArchitecture distilBertArchitecture() {
    HfArchitecture distilBert{
        .modelType = "distilbert",
        .className = "DistilBert",
        .options = bertOptions,
        .keys = {"dim", "hidden_dim", "n_layers", "n_heads", "max_position_embeddings", "activation"},
        .tensors = {{"h.#.attn.c_attn", "layer.#.attention.q_lin|layer.#.attention.k_lin|layer.#.attention.v_lin"},
                    {"h.#.attn.c_proj", "layer.#.attention.out_lin"},
                    {"h.#.ln_1", "layer.#.sa_layer_norm"},
                    {"h.#.mlp.c_fc", "layer.#.ffn.lin1"},
                    {"h.#.mlp.c_proj", "layer.#.ffn.lin2"},
                    {"h.#.ln_2", "layer.#.output_layer_norm"},
                    {"head.dense", "vocab_transform"},
                    {"head.norm", "vocab_layer_norm"},
                    {"output.weight", "vocab_projector.weight"},
                    {"output.bias", "vocab_projector.bias"},
                    {"task.dense", "pre_classifier"},
                    {"task.pooler", "pre_classifier"}},
        .prefix = "distilbert.",
        .layerPrefix = "transformer.",
        .headActivation = nn::Activation::Relu};
    distilBert.tensors.merge(bertArchitecture().tensors);  // The other names are BERT's.
    return distilBert;
}

}  // namespace lexiscope::neural
