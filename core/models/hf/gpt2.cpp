#include "core/models/hf/architecture.h"

namespace lexiscope::neural {

HfArchitecture gpt2Architecture() {
    return {
        .modelType = "gpt2",
        .className = "GPT2",
        .options = gpt2Options,
        .keys = {"n_embd", "n_inner", "n_layer", "n_head", "n_positions", "activation_function", "layer_norm_epsilon"},
        .tensors = {{"vectors", "wte.weight"},
                    {"output.weight", "lm_head.weight"},
                    {"task.classes", "score"},
                    {"task.choice", "score"},
                    {"task.tags", "classifier"},
                    {"task.span", "qa_outputs"}},
        .prefix = "transformer.",
        .transposesLinear = true};
}

}  // namespace lexiscope::neural
