#pragma once

#include "core/formats/checkpoint.h"

namespace lexiscope::test {

/// A tiny checkpoint as transformers saves it, and what that library computes for it. tests/bench/architectures.py
/// writes the descriptions.
struct TinyArchitecture : Checkpoint {
    static std::vector<std::string> names();

    /// The weights are exact in all three dtypes.
    explicit TinyArchitecture(const std::string& name, const std::string& dtype = "F32");

    Path write(const Path& folder) const;

    std::vector<uint32_t> ids;
    std::vector<double> logits;     ///< At the last position.
    std::vector<double> attention;  ///< Of the last head of the last layer, from the last token but one.
};

}  // namespace lexiscope::test
