#pragma once

#include "core/api/forward_pass.h"
#include "core/models/common/output.h"

namespace lexiscope::neural {

/// The last step of a prediction: an output layer, and the features that it is given.
struct Readout {
    /// For a language model, whose softmax may be adaptive or hierarchical.
    Readout(const nn::Value& states, const Output& layer)
        : features(states), classes(layer.classes(states.tape())), output(&layer) {}
    /// For a plain softmax.
    Readout(nn::Value states, nn::OutputLayer layer) : features(std::move(states)), classes(std::move(layer)) {}

    // These three are about the first row of the features.
    std::vector<double> distribution() const;
    /// Returns −ln p(target), as (1, 1).
    nn::Value loss(WordId target) const;
    /// See Output::offsets().
    std::vector<double> offsets() const {
        return output != nullptr ? output->offsets(features) : std::vector<double>();
    }

    /// Returns the target's logit or logit difference for each row.
    std::vector<double> logitsOf(const LogitTarget& target) const;

    nn::Value features;  ///< (rows, C)
    nn::OutputLayer classes;
    const Output* output = nullptr;
};

/// Gives a network the Predictor interface, through the hook "embed" on its token embeddings.
class NetworkPredictor : public virtual Predictor {
public:
    std::vector<double> outputProbabilities(const Encoding& encoding) const override;
    Slopes slopes(const Encoding& encoding, WordId output, std::span<const float> factors) const override;

protected:
    virtual const nn::Parameters& parameters() const = 0;
    virtual size_t embeddingWidth() const = 0;
    /// Runs the forward pass up to the output layer at one position. The hook "embed" must get the embeddings in
    /// order, and the last of them must belong to the last token.
    virtual Readout readOut(nn::Tape& tape, const Encoding& encoding, size_t position) const = 0;
};

}  // namespace lexiscope::neural
