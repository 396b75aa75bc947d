// ELMo (Peters et al. 2018): a bidirectional language model, made of separate forward and backward LSTM stacks.
//
//     token   = projection(charCNN(word))
//     layer 1 = LSTM(token)                     each direction has its own stack,
//     layer j = layer j−1 + LSTM(layer j−1)     and each LSTM projects its hidden state
//     p(next or previous word) = softmax(W · top layer + b)
//
// Both directions share the token encoder and the softmax, whose weights are not tied. Unlike the original, this code
// starts every sentence from a zero state, so earlier text cannot affect it, and does not clip LSTM states in training.
#pragma once

#include <array>

#include "core/models/common/characters.h"
#include "core/models/common/output.h"
#include "core/nn/lstm_layers.h"
#include "core/nn/objective.h"

namespace lexiscope::neural {

struct ElmoShape {
    CharacterShape characters;
    size_t width;
    size_t hidden;
    size_t layers;
    bool residual = true;
    float cellLimit = INFINITY;
    float projectionLimit = INFINITY;
    float dropout = 0;
};

class ElmoNetwork {
public:
    /// The token embeddings and then each LSTM layer's output, all (tokens, width).
    using Stack = std::vector<nn::Value>;

    explicit ElmoNetwork(ElmoShape shape);
    /// Builds a network that also has a softmax over the vocabulary.
    ElmoNetwork(const Settings& settings, const Vocabulary& vocabulary);

    /// Returns the (tokens, width) embeddings that both directions read.
    nn::Value tokenEmbeddings(nn::Tape& tape, const WordBatch& batch) const;
    /// Returns the forward and backward stacks. A non-null `carried` holds the initial states and gets the final ones.
    std::array<Stack, 2> states(nn::Tape& tape, const WordBatch& batch, nn::RecurrentState* carried = nullptr) const;
    /// Returns the forward loss of every pair of adjacent tokens, followed by the backward loss of every pair.
    /// `symbols` holds each token's id in the output vocabulary.
    nn::Value losses(nn::Tape& tape, const WordBatch& batch, const nn::Indices& symbols) const;

    const ElmoShape& shape() const { return shape_; }
    nn::Parameters& parameters() { return parameters_; }
    const nn::Parameters& parameters() const { return parameters_; }
    /// An imported ELMo has no output layer.
    bool hasOutput() const { return output_ != nullptr; }
    Output& output() const { return *output_; }

private:
    ElmoShape shape_;
    nn::Parameters parameters_;
    CharacterEncoder characters_;
    nn::Linear projection_;
    std::array<std::vector<nn::Lstm>, 2> stacks_;
    std::unique_ptr<Output> output_;
};

}  // namespace lexiscope::neural
