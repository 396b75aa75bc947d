#pragma once

#include "core/formats/checkpoint.h"
#include "core/models/common/transformer_config.h"

namespace lexiscope::neural {

/// Writes a network, without its tokeniser, as a checkpoint. `imported` is the config.json that the network came with;
/// a network that was trained here becomes a GPT-2, a Llama or a BERT.
Checkpoint exportNetwork(const TransformerConfig& config, const std::vector<nn::Parameters::Entry>& entries,
                         const Tensors& weights, const Json& imported = {});

Error noEquivalent(const std::string& setting);

}  // namespace lexiscope::neural
