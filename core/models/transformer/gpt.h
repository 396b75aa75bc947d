#pragma once

// GPT (Radford et al. 2018, 2019): a transformer with a causal mask. E is the embedding matrix.
//
//     h = transformer(token embedding + position embedding)
//     logits = h · Eᵀ

#include "core/api/family.h"
#include "core/formats/checkpoint.h"
#include "core/models/common/neural_lm.h"
#include "core/models/transformer/transformer_model.h"

namespace lexiscope::neural {

/// Without a `config`, the sizes come from the run's settings.
Architecture gptArchitecture(const std::optional<TransformerConfig>& config = std::nullopt);

/// Returns the transformer of a network that was built from gptArchitecture().
const Transformer& transformerOf(const Network& network);

/// The capability of being the base of a `lora-lm` run.
constexpr std::string_view continuableLm = "ContinuableLm";

class GptModel : public NeuralLm, public TransformerModel {
public:
    using NeuralLm::NeuralLm;

    /// A second text simply follows the first.
    Encoding read(std::string_view text, std::string_view second, size_t most) const override;
    size_t limit() const override { return std::min(network().context, maxSequenceLength); }
    const WordList* symbols() const override { return &vocabulary().words; }

protected:
    Readout readOut(nn::Tape& tape, const Encoding& encoding, size_t position) const override {
        return TransformerModel::readOut(tape, encoding, position);
    }
    const Transformer& transformer() const override { return transformerOf(network()); }
    nn::Value inputs(nn::Tape& tape, const Encoding& encoding) const override;
    size_t hide(Encoding& encoding, size_t position) const override;
    Readout tokenHead(const nn::Value& states) const override { return {states, *network().output}; }
    /// Writes the model for transformers. `weights` has its parameters, and `imported` is any config.json that it came
    /// with.
    Checkpoint exported(const Tensors& weights, const Json& imported = {}) const;
};

Family gptFamily();

}  // namespace lexiscope::neural
