#pragma once

// BERT (Devlin et al. 2019): a transformer in which each token attends to all tokens. E is the embedding matrix.
//
//     h = transformer(token embedding + position embedding + segment embedding)
//     logits = norm(gelu(W · h)) · Eᵀ + bias     at each masked position
//     next = W₂ · tanh(W₁ · h)                   at [CLS]

#include "core/models/transformer/transformer.h"
#include "core/nn/logits.h"

namespace lexiscope::neural {

/// Input sequences, concatenated without padding.
struct BertBatch {
    nn::Indices tokens;
    nn::Indices segments;
    nn::Sequences ends;

    void add(const Encoding& encoding);
};

class BertNetwork {
public:
    /// The two classes of next-sentence prediction.
    enum Next : uint32_t { Follows, DoesNotFollow };

    explicit BertNetwork(const BertConfig& config);
    /// Initialises the weights. The output bias starts at the log of each token's count.
    void initialise(const Random& random, const std::vector<uint64_t>& counts);

    nn::Value inputs(nn::Tape& tape, const BertBatch& batch) const;
    /// Returns the last hidden states of the given rows, as (rows, C).
    nn::Value states(nn::Tape& tape, const BertBatch& batch, const nn::Indices& rows) const {
        return transformer(inputs(tape, batch), {.sequences = batch.ends, .outputRows = rows});
    }

    // The heads for masked tokens and for the next sentence. Each has features from hidden states, and an output layer.
    nn::Value tokenFeatures(const nn::Value& states) const;
    nn::OutputLayer tokenClasses(nn::Tape& tape) const { return required(tokens_).classes(tape); }
    nn::Value nextFeatures(const nn::Value& states) const;
    nn::OutputLayer nextClasses(nn::Tape& tape) const { return required(next_).classes(tape); }

    BertConfig config;
    nn::Parameters parameters;
    nn::Parameter embedding;
    Transformer transformer;

private:
    struct Output {
        nn::Linear dense;
        std::optional<nn::Norm> norm;
        nn::Parameter weights;
        nn::Parameter bias;

        nn::OutputLayer classes(nn::Tape& tape) const { return {tape(weights), tape(bias)}; }
    };
    static const Output& required(const std::optional<Output>& output);

    std::optional<nn::Parameter> segments_;
    std::optional<Output> tokens_;
    std::optional<Output> next_;
};

/// The probability of a target class, and whether that class has the highest logit.
struct TargetScore {
    double probability;
    bool isTopOne;
};

/// Scores the target of each row, for inference only.
std::vector<TargetScore> scoreTargets(const nn::Value& features, const nn::OutputLayer& classes,
                                      const nn::Indices& targets);

}  // namespace lexiscope::neural
