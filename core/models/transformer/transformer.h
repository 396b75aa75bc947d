#pragma once

#include "core/models/transformer/block.h"

namespace lexiscope::neural {

/// The capability of being the base of a `finetune` run.
constexpr std::string_view tunableTransformer = "TunableTransformer";

/// The stack that GPT and BERT share: positional encodings, the blocks, and one more layer normalisation, which comes
/// last with pre-norm and first with post-norm.
class Transformer {
public:
    Transformer(nn::Parameters& parameters, const TransformerConfig& config);

    /// Turns (T, C) token embeddings into (T, C) hidden states.
    nn::Value operator()(const nn::Value& embeddings, const Pass& pass) const {
        return finalNorm(runBlocks(addPositions(embeddings, pass), 0, config_.layers, pass));
    }

    // The three stages of the forward pass, for callers that share or skip some blocks.
    nn::Value addPositions(const nn::Value& embeddings, const Pass& pass) const;
    nn::Value runBlocks(nn::Value x, size_t firstLayer, size_t endLayer, const Pass& pass) const;
    nn::Value finalNorm(const nn::Value& x) const {
        return config_.preNorm ? x.tape().hook("ln_final", outerNorm_(x)) : x;
    }

    /// Names the matrices of a whole pass. It returns the last hidden states, and leaves the output stage open.
    size_t describe(PassRecorder& pass, bool hasOutput) const;

    const TransformerConfig& config() const { return config_; }
    const Block& block(size_t layer) const { return blocks_[layer]; }

    /// Mimetic initialisation (Trockman and Kolter 2023): position embeddings start as sinusoids, and each head's key
    /// weights as its query weights, so that heads begin by attending to near or similar tokens.
    void initialiseMimetically(nn::Parameters& parameters) const;

private:
    TransformerConfig config_;
    std::optional<nn::Parameter> positionEmbedding_;
    nn::LayerNorm outerNorm_;
    std::vector<Block> blocks_;
};

}  // namespace lexiscope::neural
