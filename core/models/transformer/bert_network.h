#pragma once

// Devlin et al. (2019): a transformer in which each token sees all the others.
//
//     x = token vector + position vector + segment vector
//     logits = norm(gelu(W · transformer(x))) · token vectorsᵀ + bias      at each masked place
//     next   = W₂ · tanh(W₁ · transformer(x))                              at [CLS]

#include "core/models/transformer/transformer.h"
#include "core/nn/logits.h"

namespace lexiscope::neural {

/// Passages one after another.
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

    explicit BertNetwork(const BertConfig& shape);
    /// `counts` are those of the pieces.
    void initialise(const Random& random, const std::vector<uint64_t>& counts);

    nn::Value inputs(nn::Tape& tape, const BertBatch& batch) const;
    /// Those of some rows.
    nn::Value states(nn::Tape& tape, const BertBatch& batch, const nn::Indices& rows) const {
        return transformer(inputs(tape, batch), {.sequences = batch.ends, .outputRows = rows});
    }

    // Each pair gives what a softmax needs: features from states, and the classes that they choose among.
    nn::Value tokenFeatures(const nn::Value& states) const;
    nn::OutputLayer tokenClasses(nn::Tape& tape) const;
    nn::Value nextFeatures(const nn::Value& states) const;
    nn::OutputLayer nextClasses(nn::Tape& tape) const;

    BertConfig shape;
    nn::Parameters parameters;
    nn::Parameter embedding;
    Transformer transformer;

private:
    struct Output {
        nn::Linear dense;
        std::optional<nn::LayerNorm> norm;
        nn::Parameter weights;
        nn::Parameter bias;
    };
    static const Output& required(const std::optional<Output>& output);

    std::optional<nn::Parameter> segments_;
    std::optional<Output> tokens_;
    std::optional<Output> next_;
};

/// How a row of logits treats the right class.
struct TargetScore {
    double probability;
    bool first;
};

/// Outside training, a verdict for each row.
std::vector<TargetScore> scoreTargets(const nn::Value& features, const nn::OutputLayer& classes,
                                      const nn::Indices& targets);

}  // namespace lexiscope::neural
