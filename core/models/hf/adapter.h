#pragma once

#include "core/formats/checkpoint.h"
#include "core/models/common/transformer_config.h"
#include "core/models/hf/architecture.h"
#include "core/nn/parameters.h"

namespace lexiscope::neural {

/// Reads a checkpoint of the transformers library as one of our networks.
class HfAdapter {
public:
    /// A longer context is cut to this many tokens, since a laptop could not hold its activations.
    static constexpr size_t longestContext = 8192;

    /// Throws, naming the cause, if config.json describes a network that this program does not have.
    explicit HfAdapter(const Json& config);

    const HfArchitecture& architecture() const { return architecture_; }
    bool isCausal() const { return architecture_.options.causal; }

    /// Returns the network's sizes, with those output layers that the checkpoint's tensors include.
    BertConfig configWith(const Tensors& tensors) const;
    /// Whether the checkpoint has the tensor that we call `name`.
    bool has(const Tensors& tensors, const std::string& name) const;
    /// Reads parameters from the checkpoint's tensors. Large matrices keep their stored width.
    nn::Parameters::Source source(const Tensors& tensors) const;

private:
    const HfArchitecture& architecture_;
    BertConfig config_;
    size_t skippedPositions_;
};

/// Throws, listing the types that can be read, if there is no architecture of this `model_type`.
const HfArchitecture& architectureNamed(const std::string& type);
/// Returns the name that config.json has for an activation function.
std::string activationName(nn::Activation activation);

/// The settings that describe an imported transformer.
Declaration checkpointDeclaration();
/// Returns an imported run's tensors, from the run itself or from the Hugging Face cache.
Tensors checkpointTensors(const Tensors& stored);

}  // namespace lexiscope::neural
