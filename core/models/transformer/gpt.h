#pragma once

// GPT (Radford et al. 2018, 2019): a transformer with a causal mask. E is the embedding matrix.
//
//     h = transformer(token embedding + position embedding)
//     logits = h · Eᵀ

#include "core/api/family.h"
#include "core/models/common/neural_lm.h"
#include "core/models/transformer/transformer_model.h"

namespace lexiscope::neural {

/// Without a `config`, the sizes come from the run's settings.
Architecture gptArchitecture(const std::optional<TransformerConfig>& config = std::nullopt);

/// Returns the transformer of a network that was built from gptArchitecture().
const Transformer& transformerOf(const Network& network);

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
};

Family gptFamily();

}  // namespace lexiscope::neural
