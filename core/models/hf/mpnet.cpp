#include "core/models/hf/architecture.h"

namespace lexiscope::neural {

HfArchitecture mpnetArchitecture() {
    HfArchitecture mpnet = robertaArchitecture();
    mpnet.modelType = "mpnet";
    mpnet.className = "MPNet";
    mpnet.prefix = "mpnet.";
    mpnet.options.positions = TransformerConfig::Positions::Buckets;
    mpnet.keys.segments.clear();
    mpnet.usual = {{"relative_attention_num_buckets", positionBuckets}, {"pad_token_id", 1}};
    mpnet.tensors["position_bias"] = "encoder.relative_attention_bias";
    mpnet.tensors["h.#.attn.c_attn"] =
        "encoder.layer.#.attention.attn.q|encoder.layer.#.attention.attn.k|encoder.layer.#.attention.attn.v";
    mpnet.tensors["h.#.attn.c_proj"] = "encoder.layer.#.attention.attn.o";
    mpnet.tensors["h.#.ln_1"] = "encoder.layer.#.attention.LayerNorm";
    return mpnet;
}

}  // namespace lexiscope::neural
