#pragma once

#include "core/api/attention.h"
#include "core/models/transformer/transformer.h"
#include "core/nn/shapes.h"

namespace lexiscope::neural {

/// Gives any model that is built on a Transformer the capabilities of looking inside it, through hooks on its ordinary
/// forward pass.
class TransformerModel : public Attention, public Patchable, public virtual NetworkPredictor {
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

    ForwardPass trace(const Encoding& encoding, size_t position) const override;
    Effects patch(const Encoding& clean, const Encoding& corrupted, const LogitTarget& target, Site site,
                  const Progress& progress) const override;

protected:
    Readout readOut(nn::Tape& tape, const Encoding& encoding, size_t position) const override;
    virtual const Transformer& transformer() const = 0;
    /// Returns the (T, C) embeddings that the transformer is given.
    virtual nn::Value inputs(nn::Tape& tape, const Encoding& encoding) const = 0;
    /// Hides the token at a position from the model, and returns the position whose hidden state predicts it.
    virtual size_t hide(Encoding& encoding, size_t position) const = 0;
    /// Returns the layer that predicts tokens from (rows, C) hidden states.
    virtual Readout tokenHead(const nn::Value& states) const = 0;
    /// Returns the layer that predicts outputs(), which are classes after fine-tuning.
    virtual Readout outputHead(const nn::Value& states) const { return tokenHead(states); }
    /// Names the matrices between the last hidden state and outputHead()'s features, and returns the last of them.
    virtual size_t describeHead(PassRecorder& /*pass*/, size_t states) const { return states; }
    virtual std::optional<double> nextSentenceProbability(const nn::Value& /*states*/) const { return std::nullopt; }

private:
    std::vector<double> distribution(const nn::Value& state) const { return tokenHead(state).distribution(); }
    /// Hides a token, and returns the pass that predicts it. Throws if the model cannot predict that position.
    Pass passPredicting(Encoding& encoding, size_t position) const;
};

/// Returns a hook for "z" that zeroes the outputs of some heads. Throws if the model lacks one of them.
nn::Tape::Hook ablateHeads(const TransformerConfig& config, const Heads& ablated);

}  // namespace lexiscope::neural
