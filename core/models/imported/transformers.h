#pragma once

// Imports pretrained transformers. A run stores the checkpoint's tokeniser and config, and either its tensors or their
// location in the Hugging Face cache.

#include "core/api/family.h"
#include "core/formats/hub_cache.h"

namespace lexiscope::neural {

struct ImportedCheckpoint {
    std::string family;
    Json settings;
    Estimate sizes;
    Tensors weights;
    Warnings warnings;
};

/// Throws if the checkpoint cannot be used. With a `version`, the folder is in the cache and its tensors stay there.
ImportedCheckpoint importCheckpoint(const Path& folder, const std::optional<HubVersion>& version);

Family importedGptFamily();
Family importedBertFamily();
/// The family of encoders without a language-modelling head, such as all-MiniLM.
Family importedEncoderFamily();
/// The family of fine-tuned models: classifiers, taggers and question answerers.
Family importedLabellerFamily();

}  // namespace lexiscope::neural
