#include "core/models/hf/architecture.h"

namespace lexiscope::neural {

HfArchitecture bertArchitecture() {
    return {.modelType = "bert",
            .className = "Bert",
            .options = bertOptions,
            .keys = {"hidden_size", "intermediate_size", "num_hidden_layers", "num_attention_heads",
                     "max_position_embeddings", "hidden_act", "layer_norm_eps", "type_vocab_size"},
            .tensors = {{"vectors", "embeddings.word_embeddings.weight"},
                        {"wpe", "embeddings.position_embeddings"},
                        {"segments", "embeddings.token_type_embeddings.weight"},
                        {"ln_e", "embeddings.LayerNorm"},
                        {"h.#.attn.c_attn",
                         "encoder.layer.#.attention.self.query|encoder.layer.#.attention.self.key|encoder.layer.#."
                         "attention.self.value"},
                        {"h.#.attn.c_proj", "encoder.layer.#.attention.output.dense"},
                        {"h.#.ln_1", "encoder.layer.#.attention.output.LayerNorm"},
                        {"h.#.mlp.c_fc", "encoder.layer.#.intermediate.dense"},
                        {"h.#.mlp.c_proj", "encoder.layer.#.output.dense"},
                        {"h.#.ln_2", "encoder.layer.#.output.LayerNorm"},
                        {"head.dense", "cls.predictions.transform.dense"},
                        {"head.norm", "cls.predictions.transform.LayerNorm"},
                        {"output.weight", "cls.predictions.decoder.weight"},
                        {"output.bias", "cls.predictions.bias"},
                        {"pooler", "pooler.dense"},
                        {"next", "cls.seq_relationship"},
                        {"task.dense", "pooler.dense"},
                        {"task.classes", "classifier"},
                        {"task.pooler", "pooler.dense"},
                        {"task.choice", "classifier"},
                        {"task.tags", "classifier"},
                        {"task.span", "qa_outputs"}},
            .prefix = "bert."};
}

}  // namespace lexiscope::neural
