// Imports ELMo as AllenNLP published it: options.json, and TensorFlow weights in HDF5, without a softmax layer.
#pragma once

#include "core/models/imported/transformers.h"

namespace lexiscope::neural {

/// Whether the path is an ELMo's weights, its options, or a folder with either.
bool looksLikeElmo(const Path& path);
/// Throws if the options or the weights cannot be used.
ImportedCheckpoint importElmo(const Path& path);

Family importedElmoFamily();

}  // namespace lexiscope::neural
