#pragma once

// A Hugging Face checkpoint: a folder with config.json, weights as safetensors, and a tokeniser's files.

#include "core/base/json.h"
#include "core/formats/safetensors.h"

namespace lexiscope {

struct Checkpoint {
    Json config;
    Tensors tensors;
    std::map<std::string, std::string> tokenizerFiles;  ///< Contents by name.
    Warnings warnings;
};

/// Whether the path is a checkpoint's folder, or its weights or configuration, even if it cannot be read.
bool looksLikeCheckpoint(const Path& path);
/// The folder of such a path. Throws if the path is itself a file of weights that cannot be read.
Path checkpointFolder(const Path& path);

/// Null if there is no such file.
nlohmann::json readJsonFile(const Path& path);

/// config.json, with "max_seq_length" and "pooling_mode" if it is a model of sentence vectors. Throws if that has a
/// module or a prompt that is not implemented.
Json readCheckpointConfig(const Path& folder);
/// The file that describes the pooling of a model of sentence vectors, if its modules.json names one.
std::optional<std::string> poolingFileOf(const Path& folder);
/// The files that an index of shards lists.
std::vector<std::string> shardsOf(const Path& index);
/// Under plain names: without a prefix such as "bert.", with "weight" and "bias" for "gamma" and "beta", and without
/// buffers such as position_ids.
Tensors readCheckpointTensors(const Path& folder);

Error onlyPickled(const std::string& model);

/// The files in the folder that belong to a model or its tokeniser.
std::vector<Path> modelFilesIn(const Path& folder);
/// Any other model's files in the folder are removed, since they would be read as this one's.
void writeCheckpoint(const Path& folder, const Checkpoint& checkpoint);

}  // namespace lexiscope
