#pragma once

// The task head, which turns a pretrained network's hidden states into predictions.
//
//     classes, tags    softmax(W · features)
//     regression       w · features, with squared error on the standardised labels
//     choices          softmax over the choices of w · features
//     a span           softmax over the tokens of s · state for its start, and of e · state for its end
//
// When a pair is encoded in both orders, the two hidden states are summed first.

#include "core/models/common/pass_recorder.h"
#include "core/models/tasks/tuning/packed_batch.h"
#include "core/nn/layers.h"
#include "core/nn/logits.h"

namespace lexiscope::neural {

class TaskHead {
public:
    struct Shape {
        size_t inputs;
        size_t hidden = 0;  ///< The size of the head's hidden layer; 0 if it has none.
        nn::Activation activation = nn::Activation::Tanh;
        bool bias = true;
        float dropout = 0;
        /// ModernBERT's hidden layer serves every task, has no bias, and ends with a layer normalisation of this ε.
        std::optional<float> normEpsilon;
    };

    /// Returns the name prefix of the output layer's tensors.
    static std::string outputName(Dataset::Kind kind);

    TaskHead(nn::Parameters& parameters, LabelSet labels, const Shape& shape);

    const LabelSet& labels() const { return labels_; }

    // In both functions, `states` has one row for each entry of `batch.rows`.
    /// Returns one loss for each example, or for each word when tagging, or for each window in span tasks.
    nn::Value losses(const nn::Value& states, const PackedBatch& batch) const;
    Labelling answer(const nn::Value& states, const PackedBatch& batch) const;

    /// Returns the classes if one softmax over them labels a whole text, and otherwise null.
    const WordList* classes() const;
    /// Returns the softmax over classes(), for one hidden state in each row.
    Readout readOut(const nn::Value& states) const { return {features(states), output_.on(states.tape())}; }
    /// Names the matrices that readOut() computed from the step `states`, and returns the last of them.
    size_t describe(PassRecorder& pass, size_t states) const;

private:
    struct Dense {
        nn::Parameter weights;
        std::optional<nn::Parameter> bias;

        nn::OutputLayer on(nn::Tape& tape) const { return {tape(weights), bias ? tape(*bias) : nn::Value()}; }
        nn::Value operator()(const nn::Value& x) const {
            const nn::OutputLayer own = on(x.tape());
            return linear(x, own.weights, own.bias);
        }
    };

    nn::Value features(const nn::Value& states) const;
    nn::Value features(const nn::Value& states, const PackedBatch& batch) const;

    LabelSet labels_;
    Shape shape_;
    std::optional<Dense> hidden_;
    std::optional<nn::Norm> norm_;
    Dense output_{};
};

}  // namespace lexiscope::neural
