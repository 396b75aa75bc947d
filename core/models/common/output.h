#pragma once

#include <memory>

#include "core/nn/logits.h"
#include "core/nn/operations.h"
#include "core/text/lexicon.h"

namespace lexiscope::neural {

/// An output layer, which turns hidden states into distributions over the vocabulary.
class Output {
public:
    virtual ~Output() = default;

    /// Runs before training. Sets the biases to the log unigram counts, and learns any other structure from the text.
    virtual void fit(nn::Parameters& parameters, const LmText& text) = 0;
    /// Returns what fit() learned besides parameters.
    virtual Tensors constants() const { return {}; }
    virtual void restore(const Tensors& /*weights*/) {}

    /// Returns (T, 1) cross-entropy losses, −ln p(target). Outside training they are always exact.
    virtual nn::Value losses(const nn::Value& states, const nn::Indices& targets) const = 0;
    /// Returns the distribution for a single hidden state.
    virtual std::vector<double> distribution(const nn::Value& state) const = 0;
    /// Returns the argmax token for each hidden state. Ties go to the first.
    virtual nn::Indices likeliest(const nn::Value& states) const {
        nn::Indices found;
        for (uint32_t row = 0; row < states.rows(); ++row) {
            const std::vector<double> all = distribution(gather(states, {row}));
            found.push_back(std::ranges::max_element(all) - all.begin());
        }
        return found;
    }
    /// Returns the weights that give each token its logit. They are empty for a hierarchical softmax.
    virtual nn::OutputLayer classes(nn::Tape& /*tape*/) const { return {}; }
    /// Returns what must be added to each logit so that one softmax gives distribution(). It is empty if nothing must.
    virtual std::vector<double> offsets(const nn::Value& /*state*/) const { return {}; }
    virtual size_t floatsPerToken() const = 0;
};

struct OutputPlan {
    nn::Parameters& parameters;
    const std::vector<uint64_t>& counts;  ///< Descending, but <unk> and </s> may be last. Empty for an imported model.
    const Settings& settings;
    nn::Parameter embedding;
    size_t width;
    bool bias;
};

/// The settings --softmax and --negative.
Declaration softmaxDeclaration();
/// Returns the cost of an exact probability in a small network, as a multiple of the cost of its training loss.
double exactSoftmaxCost(const Settings& settings, size_t vocabulary);
/// Makes the softmax that --softmax names. With --tie, its weights are the embedding matrix.
std::unique_ptr<Output> makeSoftmax(const OutputPlan& plan);

}  // namespace lexiscope::neural
