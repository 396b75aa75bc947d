#pragma once

// How the transformers library describes the same networks: its config keys, and its names and shapes for tensors.

#include "core/formats/checkpoint.h"
#include "core/models/transformer/bert_network.h"

namespace lexiscope::neural {

class Published {
public:
    /// Throws, naming the cause, if the config describes a network that this program does not have.
    explicit Published(const Json& config);

    /// The config's "model_type".
    const std::string& architecture() const { return architecture_; }
    bool isCausal() const { return architecture_ == "gpt2"; }
    bool readsBytes() const { return isCausal() || architecture_ == "roberta"; }
    /// With the output layers that the tensors have. GPT-2 uses only the part that any transformer has.
    BertShape shapeWith(const Tensors& tensors) const;
    /// Whether they include the one that has this name here.
    bool has(const Tensors& tensors, const std::string& name) const;
    /// Reads parameters from tensors under plain names, which must outlive it.
    nn::Parameters::Source source(const Tensors& tensors) const;

private:
    std::string architecture_;
    BertShape shape_;
    size_t skippedPositions_;
};

/// A network without its tokeniser: as the config says that it was imported with, or else as GPT-2 or BERT.
Checkpoint publish(const TransformerShape& shape, const std::vector<nn::Parameters::Entry>& entries,
                   const Tensors& weights, const Json& config = {});

Error noEquivalent(const std::string& setting);

}  // namespace lexiscope::neural
