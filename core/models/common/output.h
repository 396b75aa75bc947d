#pragma once

#include <memory>

#include "core/nn/operations.h"
#include "core/text/lexicon.h"

namespace lexiscope::neural {

/// Turns states into probabilities over the vocabulary.
class Output {
public:
    virtual ~Output() = default;

    /// Before training: starts the biases at the words' frequencies, and learns whatever else it needs from the text.
    virtual void fit(nn::Parameters& parameters, const LmText& text) = 0;
    /// What fit() learned beside parameters.
    virtual Tensors constants() const { return {}; }
    virtual void restore(const Tensors& /*weights*/) {}

    /// −ln p of each row's target. Outside training it is always exact.
    virtual nn::Value losses(const nn::Value& states, const nn::Indices& targets) const = 0;
    /// For a single state.
    virtual std::vector<double> distribution(const nn::Value& state) const = 0;
    /// The likeliest token for each state; of equals, the first.
    virtual nn::Indices likeliest(const nn::Value& states) const {
        nn::Indices found;
        for (uint32_t row = 0; row < states.rows(); ++row) {
            const std::vector<double> all = distribution(gather(states, {row}));
            found.push_back(std::ranges::max_element(all) - all.begin());
        }
        return found;
    }
    virtual size_t floatsPerToken() const = 0;
};

struct OutputPlan {
    nn::Parameters& parameters;
    const std::vector<uint64_t>&
        counts;  ///< Falling, but for the last two, which may be <unk> and </s>. An import has none.
    const Settings& settings;
    nn::Parameter embedding;
    size_t width;
    bool bias;
};

/// --softmax and --negative
Declaration softmaxDeclaration();
/// How many times more arithmetic a small network needs for an exact probability than for its training loss.
double exactSoftmaxCost(const Settings& settings, size_t vocabulary);
/// The output weights are the input table if the run has --tie.
std::unique_ptr<Output> makeSoftmax(const OutputPlan& plan);

}  // namespace lexiscope::neural
