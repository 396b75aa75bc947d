#pragma once

// A Hugging Face checkpoint: a folder with config.json, weights as safetensors, and a tokeniser's files.

#include "core/base/json.h"
#include "core/formats/safetensors.h"

namespace lexiscope {

struct Checkpoint {
    Json config;
    Tensors tensors;
    std::map<std::string, std::string> tokenizerFiles;  ///< The contents of each file, by its name.
    Warnings warnings;
};

/// Whether the path is a checkpoint's folder, weights or config.json. The checkpoint may still be unreadable.
bool looksLikeCheckpoint(const Path& path);
/// Returns the checkpoint's folder. Throws if the path is a file of weights that cannot be loaded.
Path checkpointFolder(const Path& path);

/// Returns null if the file does not exist.
nlohmann::json readJsonFile(const Path& path);

/// Returns config.json, adding "max_seq_length" and "pooling_mode" for a sentence-transformers model. Throws if such a
/// model has a module or a prompt that is not implemented.
Json readCheckpointConfig(const Path& folder);
/// Returns the pooling configuration file that a sentence-transformers model names in modules.json, if any.
std::optional<std::string> poolingFileOf(const Path& folder);
/// Returns the names of the weight files that a safetensors index lists.
std::vector<std::string> shardsOf(const Path& index);
/// Reads the weights and normalises their names: a prefix such as "bert." is removed, and "gamma" and "beta" become
/// "weight" and "bias". Buffers such as position_ids are left out.
Tensors readCheckpointTensors(const Path& folder);

Error onlyPickled(const std::string& model);

/// Returns the files in the folder that belong to a model or its tokeniser.
std::vector<Path> modelFilesIn(const Path& folder);
/// Also removes any other model's files from the folder, since they would be read as part of this checkpoint.
void writeCheckpoint(const Path& folder, const Checkpoint& checkpoint);

}  // namespace lexiscope
