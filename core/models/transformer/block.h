#pragma once

#include "core/models/common/pass_recorder.h"
#include "core/models/common/transformer_config.h"
#include "core/nn/layers.h"

namespace lexiscope::neural {

/// What one forward pass through a transformer needs beside its input.
struct Pass {
    nn::Sequences sequences;
    nn::KvCache* cache = nullptr;
    nn::Indices outputRows;  ///< If not empty, the last block computes only these rows of its output.

    // Transformer::runBlocks() fills in what the blocks share.
    nn::Value angles;        ///< Of the rotary position embedding.
    nn::Value localAngles;   ///< The same, for a block with a window.
    nn::Value relativeBias;  ///< (H, distances)
};

/// One transformer block (Vaswani et al. 2017). Its tensors have GPT-2's names.
///
///     pre-norm (GPT-2, Llama):   x = x + attention(norm(x));   x = x + mlp(norm(x))
///     post-norm (BERT):          x = norm(x + attention(x));   x = norm(x + mlp(x))
///     parallel (GPT-NeoX):       x = x + attention(norm(x)) + mlp(norm(x))
///
/// The hooks follow TransformerLens's names, and appear in forward() in the order of computation.
class Block {
public:
    Block(nn::Parameters& parameters, const TransformerConfig& config, size_t layer);

    nn::Value forward(nn::Value x, const Pass& pass) const;
    /// Names the matrices that forward() computed from the step `x`, and returns the last of them.
    size_t describe(PassRecorder& pass, size_t x) const;

    nn::Parameter qkvWeights() const { return qkvProj_.weights(); }
    /// With relative positions, a learned bias on each head's scores for each distance, as in T5 (Raffel et al. 2020).
    std::optional<nn::Parameter> relativeBias() const { return relativeBias_; }

private:
    // The two sublayers. Each returns what it adds to the residual stream.
    nn::Value attend(const nn::Value& x, const Pass& pass) const;
    nn::Value mlp(const nn::Value& x) const;
    size_t describeAttention(PassRecorder& pass, size_t x) const;
    size_t describeMlp(PassRecorder& pass, size_t x) const;

    nn::AttentionOptions attentionOptions(nn::Tape& tape, const Pass& pass) const;
    nn::Value outputRowsOf(const nn::Value& x, const Pass& pass) const;

    TransformerConfig config_;
    size_t layer_;
    std::optional<nn::Norm> norm1_;  ///< Missing if the stream has just been normalised.
    nn::Linear qkvProj_;             ///< Makes the queries, keys and values as one matrix product.
    nn::Linear outProj_;
    nn::Norm norm2_;
    nn::Linear upProj_;  ///< In a gated MLP, it makes the gate too.
    nn::Linear downProj_;
    std::optional<nn::Norm> queryNorm_;
    std::optional<nn::Norm> keyNorm_;
    std::optional<nn::Parameter> relativeBias_;
};

}  // namespace lexiscope::neural
