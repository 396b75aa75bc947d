#pragma once

// Transformers that were trained elsewhere. A run stores the checkpoint's tokeniser and config, and either its tensors
// as they were or the place in Hugging Face's cache where they lie.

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

/// Throws if any part of it cannot be used. With a `version`, the folder is in the cache and its tensors stay there.
ImportedCheckpoint importCheckpoint(const Path& folder, const std::optional<HubVersion>& version);

Family importedGptFamily();
Family importedBertFamily();
/// For one with no layer that predicts, such as all-MiniLM.
Family importedEncoderFamily();
/// For one that was fine-tuned: a classifier, a tagger or a question answerer.
Family importedLabellerFamily();

}  // namespace lexiscope::neural
