// ELMo as AllenNLP published it: options.json, and the weights of its TensorFlow program in HDF5. They have no softmax.
#pragma once

#include "core/models/imported/transformers.h"

namespace lexiscope::neural {

/// Whether the path is such weights, their options, or a folder with either.
bool looksLikeElmo(const Path& path);
/// Throws if any part of it cannot be used.
ImportedCheckpoint importElmo(const Path& path);

Family importedElmoFamily();

}  // namespace lexiscope::neural
