// ELMo (Peters et al. 2018): two language models that read a sentence in opposite directions and never meet.
//
//     token      = projection(characters(word))
//     layer 1    = LSTM(token)                      each direction has its own stack,
//     layer j    = layer j−1 + LSTM(layer j−1)      and each LSTM projects its state
//     p(neighbour) = softmax(W · top layer + b)
//
// The directions share the token encoder and the softmax, which are not tied to each other. Unlike the original, every
// sentence starts from a blank state, so its vectors do not depend on what was read before, and training clips nothing.
#pragma once

#include <array>

#include "core/models/common/characters.h"
#include "core/models/common/output.h"
#include "core/nn/lstm_layers.h"
#include "core/nn/objective.h"

namespace lexiscope::neural {

struct ElmoShape {
    static ElmoShape of(const Settings& settings);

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
    /// The token layer and then each LSTM's, with a row for each token.
    using Stack = std::vector<nn::Value>;

    explicit ElmoNetwork(ElmoShape shape);
    /// With a softmax over the vocabulary.
    ElmoNetwork(const Settings& settings, const Vocabulary& vocabulary);

    /// Forward and backward. With `state`, the batch goes on from the states in which the last one ended.
    std::array<Stack, 2> states(nn::Tape& tape, const WordBatch& batch, nn::RecurrentState* carried = nullptr) const;
    /// For each pair of neighbours in a sequence, the loss of the second from the first; then, for each again, that of
    /// the first from the second. `symbols` has one for each token.
    nn::Value losses(nn::Tape& tape, const WordBatch& batch, const nn::Indices& symbols) const;

    const ElmoShape& shape() const { return shape_; }
    nn::Parameters& parameters() { return parameters_; }
    const nn::Parameters& parameters() const { return parameters_; }
    Output& output() const { return *output_; }

private:
    ElmoShape shape_;
    nn::Parameters parameters_;
    CharacterEncoder characters_;
    nn::Linear projection_;
    std::array<std::vector<nn::Lstm>, 2> stacks_;
    std::unique_ptr<Output> output_;
};

/// A text in its own spellings, with a mark before and after each sentence.
class MarkedText {
public:
    /// Tokens from `begin` up to `end`.
    using Span = std::pair<size_t, size_t>;

    MarkedText(const TokenizedText& text, const Lexicon& lexicon);

    /// Each sentence, in even pieces of at most this many predictions. A piece starts on the last token of the one
    /// before.
    std::vector<Span> spans(size_t longest) const;
    nn::Value losses(const ElmoNetwork& network, nn::Tape& tape, std::span<const Span> spans) const;

private:
    WordList types_;
    nn::Indices symbols_;  ///< Of each type.
    nn::Indices tokens_;
    nn::Sequences sentences_;
};

}  // namespace lexiscope::neural
