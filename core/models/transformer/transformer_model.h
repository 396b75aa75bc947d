#pragma once

#include "core/api/attention.h"
#include "core/models/transformer/transformer.h"
#include "core/nn/shapes.h"

namespace lexiscope::neural {

/// Gives any model that is built on a Transformer the Attention capability, through hooks on its ordinary forward pass.
class TransformerModel : public Attention {
public:
    /// A trace grows with the square of the length. At this length, BERT's takes 200 MB.
    static constexpr size_t maxSequenceLength = 512;

    Shape shape() const override;
    std::vector<LayerShape> layerShapes() const override;
    std::vector<Matrix> hiddenStates(std::span<const Encoding> encodings, int threads) const override;
    AttentionTrace attend(const Encoding& encoding, const Heads& ablated) const override;
    Adjustment adjustment(Head head, size_t query, size_t key) const override;
    std::array<Distribution, 2> predict(const Encoding& encoding, size_t position, const Heads& ablated) const override;
    std::vector<Distribution> logitLens(const Encoding& encoding, size_t position, const Heads& ablated) const override;

protected:
    virtual const nn::Parameters& parameters() const = 0;
    virtual const Transformer& transformer() const = 0;
    /// Returns the (T, C) embeddings that the transformer is given.
    virtual nn::Value inputs(nn::Tape& tape, const Encoding& encoding) const = 0;
    /// Hides the token at a position from the model, and returns the position whose hidden state predicts it.
    virtual size_t hide(Encoding& encoding, size_t position) const = 0;
    virtual std::vector<double> distribution(const nn::Value& state) const = 0;
    virtual std::optional<double> nextSentenceProbability(const nn::Value& /*states*/) const { return std::nullopt; }

private:
    /// Hides a token, and returns the pass that predicts it. Throws if the model cannot predict that position.
    Pass passPredicting(Encoding& encoding, size_t position) const;
};

/// Returns a hook for "z" that zeroes the outputs of some heads. Throws if the model lacks one of them.
nn::Tape::Hook ablateHeads(const TransformerConfig& config, const Heads& ablated);

}  // namespace lexiscope::neural
