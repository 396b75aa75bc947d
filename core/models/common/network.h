#pragma once

// A neural language model has an embedding matrix, a body that turns embeddings into hidden states, and an output layer
// that turns each hidden state into a distribution over the next token. The families differ in their bodies.

#include <functional>
#include <memory>

#include "core/models/common/output.h"
#include "core/nn/attention.h"
#include "core/nn/objective.h"
#include "core/nn/operations.h"

namespace lexiscope::neural {

/// How a body's input is laid out.
enum class InputMode {
    Stream,  ///< Any length, with a recurrent state. Row t · sequences + s is token t of sequence s.
    Window,  ///< Up to --context tokens. Row s · length + t is token t of sequence s.
    Ngram,   ///< Exactly --context tokens, concatenated in one row, for one prediction.
};

/// What a body carries from one call to the next. A body uses one of the two, and starts afresh if that is null.
struct Past {
    nn::RecurrentState* state = nullptr;
    nn::KvCache* cache = nullptr;
};

class Body {
public:
    virtual ~Body() = default;
    /// Returns a hidden state for each row of embeddings. `past` holds the earlier tokens, and gains these.
    virtual nn::Value states(const nn::Value& vectors, size_t sequences, Past past) const = 0;
    /// Returns only some rows of states(), which a body may be able to compute with less work.
    virtual nn::Value statesAt(const nn::Value& vectors, size_t sequences, const nn::Indices& rows) const {
        return gather(states(vectors, sequences, {}), rows);
    }
    /// Transforms the embeddings before states() reads them, as embedding dropout does.
    virtual nn::Value transformEmbeddings(const nn::Value& vectors, const nn::Indices& /*tokens*/) const {
        return vectors;
    }
    virtual size_t width() const = 0;
    /// Returns roughly how many activations a training step keeps for each token.
    virtual size_t floatsPerToken() const = 0;
    /// Returns how many tokens can affect a prediction, or 0 if there is no limit.
    virtual size_t reach() const = 0;
};

struct Architecture {
    InputMode inputMode;
    std::function<std::unique_ptr<Body>(nn::Parameters&, const Settings&)> makeBody;
    std::function<std::unique_ptr<Output>(const OutputPlan&)> makeOutput = makeSoftmax;
    float embeddingDeviation = 0.1F;
    bool outputBias = true;
};

template <typename SomeBody>
std::unique_ptr<Body> makeBody(nn::Parameters& parameters, const Settings& settings) {
    return std::make_unique<SomeBody>(parameters, settings);
}

struct Network {
    /// Throws if the settings describe an impossible shape.
    Network(const Architecture& architecture, const Vocabulary& vocabulary, const Settings& settings)
        : inputMode(architecture.inputMode),
          context(settings.count("context")),
          bySentence(settings.json().value("reads", "") == "sentences"),
          embedding(parameters.declare("vectors", vocabulary.size(), settings.count("dim"),
                                       {architecture.embeddingDeviation})),
          body(architecture.makeBody(parameters, settings)),
          output(architecture.makeOutput(
              {parameters, vocabulary.counts, settings, embedding, body->width(), architecture.outputBias})) {}

    nn::Value inputs(nn::Tape& tape, const nn::Indices& tokens) const {
        const nn::Value vectors =
            tape.hook("embed", gather(tape(embedding), tokens, inputMode == InputMode::Ngram ? context : 1));
        return body->transformEmbeddings(vectors, tokens);
    }
    nn::Value states(nn::Tape& tape, const nn::Indices& tokens, size_t sequences, Past past) const {
        return body->states(inputs(tape, tokens), sequences, past);
    }

    InputMode inputMode;
    size_t context;
    bool bySentence;  ///< Whether the context restarts after each </s>.
    nn::Parameters parameters;
    nn::Parameter embedding;
    std::unique_ptr<Body> body;
    std::unique_ptr<Output> output;
};

}  // namespace lexiscope::neural
