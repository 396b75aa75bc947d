#pragma once

// The few weights that turn a pretrained network's states into a task's answers.
//
//     classes, tags   softmax(W · features)
//     a number        w · features, by least squares on the standardised labels
//     choices         softmax over the choices of w · features
//     a span          softmax over the tokens of s · state for its start, and of e · state for its end
//
// Where a pair is read in both orders, the two states are summed first.

#include "core/models/tasks/tuning/packed_batch.h"
#include "core/nn/logits.h"

namespace lexiscope::neural {

class TaskHead {
public:
    struct Shape {
        size_t inputs;
        size_t hidden = 0;  ///< The width of a layer between states and features, if there is one.
        nn::Activation activation = nn::Activation::Tanh;
        bool bias = true;
        float dropout = 0;
    };

    /// The name of the last layer's tensors.
    static std::string outputName(Dataset::Kind kind);

    TaskHead(nn::Parameters& parameters, LabelSet labels, const Shape& shape);

    const LabelSet& labels() const { return labels_; }

    // `states` has the batch's rows.
    /// A row for each example, but for tags one for each word, and for spans one for each window.
    nn::Value losses(const nn::Value& states, const PackedBatch& batch) const;
    Labelling answer(const nn::Value& states, const PackedBatch& batch) const;

private:
    struct Dense {
        nn::Parameter weights;
        std::optional<nn::Parameter> bias;

        nn::OutputLayer on(nn::Tape& tape) const { return {tape(weights), bias ? tape(*bias) : nn::Value()}; }
        nn::Value operator()(const nn::Value& x) const;
    };

    nn::Value features(const nn::Value& states, const PackedBatch& batch) const;

    LabelSet labels_;
    Shape shape_;
    std::optional<Dense> hidden_;
    Dense output_{};
};

}  // namespace lexiscope::neural
