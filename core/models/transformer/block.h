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
};

/// One transformer block (Vaswani et al. 2017). Its tensors have GPT-2's names.
///
///     pre-norm (GPT-2):   x = x + attention(norm(x));   x = x + mlp(norm(x))
///     post-norm (BERT):   x = norm(x + attention(x));   x = norm(x + mlp(x))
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
    nn::AttentionOptions attentionOptions(nn::Tape& tape, const Pass& pass) const;
    nn::Value outputRowsOf(const nn::Value& x, const Pass& pass) const;

    TransformerConfig config_;
    size_t layer_;
    nn::LayerNorm norm1_;
    nn::QkvProjection qkvProj_;
    nn::Linear outProj_;
    nn::LayerNorm norm2_;
    nn::Linear upProj_;
    nn::Linear downProj_;
    std::optional<nn::Parameter> relativeBias_;
};

}  // namespace lexiscope::neural
