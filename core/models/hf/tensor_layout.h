#pragma once

// Where a checkpoint keeps each of our tensors. Reading and writing share this description.

#include "core/models/hf/architecture.h"

namespace lexiscope::neural {

/// Returns the names of the checkpoint's tensors that make up one of ours, without the architecture's prefix.
std::vector<std::string> hfNames(const std::string& ours, const HfArchitecture& architecture);

/// Returns how many rows of the position embedding come before that of the first token.
size_t skippedPositions(const Json& config, const HfArchitecture& architecture);

/// The checkpoint's tensors for one of our parameters. Put end to end, they hold its values.
struct TensorLayout {
    struct Part {
        std::string name;
        std::vector<size_t> shape;
    };

    TensorLayout(const nn::Parameters::Entry& entry, const HfArchitecture& architecture,
                 const TransformerConfig& config);

    std::vector<Part> parts;
    bool transposed;
    /// If not empty, the values are cut into this many equal blocks, and our block i is the checkpoint's `order[i]`.
    std::vector<size_t> order;
};

}  // namespace lexiscope::neural
