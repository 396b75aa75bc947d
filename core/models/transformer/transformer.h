#pragma once

#include "core/models/transformer/block.h"

namespace lexiscope::neural {

/// The capability of being the base of a `finetune` run.
constexpr std::string_view tunableTransformer = "TunableTransformer";

/// The stack that GPT and BERT share: positional encodings, the blocks, and one more layer normalisation, which comes
/// last with pre-norm and first with post-norm. ModernBERT has both.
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
        return finalNorm_ ? x.tape().hook("ln_final", (*finalNorm_)(x)) : x;
    }

    /// Names the matrices of a whole pass. It returns the last hidden states, and leaves the output stage open.
    size_t describe(PassRecorder& pass, bool hasOutput) const;

    const TransformerConfig& config() const { return config_; }
    const Block& block(size_t layer) const { return blocks_[layer]; }
    /// Returns what a head adds to the score of a query and a key for their distance, if anything.
    std::optional<double> relativeBias(const nn::Parameters& parameters, size_t layer, size_t head, size_t query,
                                       size_t key) const;

    /// Mimetic initialisation (Trockman and Kolter 2023): position embeddings start as sinusoids, and each head's key
    /// weights as its query weights, so that heads begin by attending to near or similar tokens.
    void initialiseMimetically(nn::Parameters& parameters) const;

private:
    /// Returns the pass with the rotary angles and the position bias that its blocks share.
    Pass withPositions(nn::Tape& tape, Pass pass) const;

    TransformerConfig config_;
    std::optional<nn::Parameter> positionEmbedding_;
    std::optional<nn::Parameter> bucketBias_;  ///< (buckets · H, 1)
    std::optional<nn::Norm> embeddingNorm_;
    std::optional<nn::Norm> finalNorm_;
    std::vector<Block> blocks_;
};

}  // namespace lexiscope::neural
