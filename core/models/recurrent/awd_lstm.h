#pragma once

// Merity, Keskar and Socher (2018): an LSTM that is regularised everywhere.
//
//     loss = cross-entropy + α · mean(dropped hidden²) + β · mean((hidden − previous hidden)²)
//
// Dropout falls on whole words, on the recurrent weights, and between layers with one mask for each sequence. The last
// layer is as wide as a word's vector, so that the table serves for the output too. Unlike the paper's, all sequences
// have one length, and the reported loss leaves the two penalties out.

#include "core/api/family.h"
#include "core/models/common/network.h"
#include "core/nn/lstm_layers.h"

namespace lexiscope::neural {

/// The capability of being the base of a `ulmfit` run.
constexpr std::string_view tunableLstm = "TunableLstm";

class AwdStack : public Body {
public:
    AwdStack(nn::Parameters& parameters, const Settings& settings);

    nn::Value lookedUp(const nn::Value& vectors, const nn::Indices& tokens) const override;
    nn::Value states(const nn::Value& vectors, size_t sequences, Past past) const override;
    /// For sequences of any lengths, with rows in the order of time. `predicting` adds the output's dropout and
    /// penalties.
    nn::Value read(const nn::Value& vectors, const nn::BatchSizes& steps, nn::RecurrentState& state,
                   bool predicting) const;

    size_t width() const override { return width_; }
    size_t floatsPerToken() const override { return 20 * layers_.size() * std::max(units_, width_); }
    size_t reach() const override { return 0; }

private:
    float rate(const std::string& name) const { return static_cast<float>(settings_.real(name)); }

    Settings settings_;
    size_t units_;
    size_t width_;
    std::vector<nn::Lstm> layers_;
};

/// The five kinds of dropout.
Declaration awdDropoutDeclaration();
Architecture awdArchitecture();
Family awdLstmFamily();

}  // namespace lexiscope::neural
