#pragma once

#include "core/base/json.h"
#include "core/formats/safetensors.h"

namespace lexiscope {

/// The sizes from which a checkpoint's need for memory follows. All are known before its weights are downloaded.
struct CheckpointSizes {
    uint64_t weightBytes = 0;  ///< Of all shards together.
    uint64_t vocabulary = 0;
    uint64_t width = 0;
    uint64_t elementBytes = 4;
    bool tiedOutput = false;  ///< Whether the model predicts tokens with its embedding matrix.

    /// Reads the other sizes from config.json. One that is missing or absurd counts as 0.
    static CheckpointSizes of(const Json& config, uint64_t weightBytes);

    /// Estimates the peak memory of a process that loads the model and reads a short text with it.
    uint64_t memory() const;
};

uint64_t bytesOfTensors(const Tensors& tensors);

}  // namespace lexiscope
