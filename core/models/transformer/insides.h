#pragma once

#include "core/models/transformer/transformer.h"

namespace lexiscope::neural {

/// Looks inside any model that is built on a Transformer, by watching the pass that it would make anyway.
class TransformerInsides : public Attention {
public:
    /// A trace grows with the square of the length: at this one, BERT's takes 200 MB.
    static constexpr size_t longestPassage = 512;

    Shape shape() const override;
    std::vector<LayerShape> outline() const override;
    std::vector<Matrix> layersOfAll(std::span<const Passage> passages, int threads) const override;
    AttentionTrace attend(const Passage& passage, const Heads& off) const override;
    Adjustment adjustment(Head head, size_t query, size_t key) const override;
    std::array<Distribution, 2> guess(const Passage& passage, size_t place, const Heads& off) const override;
    std::vector<Distribution> guessByLayer(const Passage& passage, size_t place, const Heads& off) const override;

protected:
    virtual const nn::Parameters& parameters() const = 0;
    virtual const Transformer& transformer() const = 0;
    /// What the transformer is given.
    virtual nn::Value inputs(nn::Tape& tape, const Passage& passage) const = 0;
    /// Hides the token at a place, and returns the place whose state predicts it.
    virtual size_t hide(Passage& passage, size_t place) const = 0;
    virtual std::vector<double> distribution(const nn::Value& state) const = 0;
    virtual std::optional<double> follows(const nn::Value& /*states*/) const { return std::nullopt; }

private:
    /// Each throws if there is nothing to read or guess, or no such head.
    Transformer::Pass passOver(const Passage& passage, const Heads& off) const;
    Transformer::Pass passHiding(Passage& passage, size_t place, const Heads& off) const;
};

}  // namespace lexiscope::neural
