#include "core/models/hf/architecture.h"

namespace lexiscope::neural {

HfArchitecture robertaArchitecture() {
    HfArchitecture roberta = bertArchitecture();
    roberta.modelType = "roberta";
    roberta.className = "Roberta";
    roberta.prefix = "roberta.";
    roberta.positionsFollowPadding = true;
    roberta.tensors["head.dense"] = "lm_head.dense";
    roberta.tensors["head.norm"] = "lm_head.layer_norm";
    roberta.tensors["output.weight"] = "lm_head.decoder.weight";
    roberta.tensors["output.bias"] = "lm_head.bias";
    roberta.tensors["task.dense"] = "classifier.dense";
    roberta.tensors["task.classes"] = "classifier.out_proj";
    return roberta;
}

HfArchitecture xlmRobertaArchitecture() {
    HfArchitecture multilingual = robertaArchitecture();
    multilingual.modelType = "xlm-roberta";
    multilingual.className = "XLMRoberta";
    return multilingual;
}

}  // namespace lexiscope::neural
