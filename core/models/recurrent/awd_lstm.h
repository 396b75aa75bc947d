#pragma once

// AWD-LSTM, the averaged-SGD weight-dropped LSTM (Merity, Keskar and Socher 2018). With h the last layer's output:
//
//     loss = cross-entropy + α · mean(dropout(hₜ)²) + β · mean((hₜ − hₜ₋₁)²)
//
// The penalties are activation regularisation (AR) and temporal activation regularisation (TAR). Dropout applies to
// embedding rows, the recurrent weights (weight drop), and between layers with one mask per sequence (variational
// dropout). The last layer has the embedding dimension, so the output weights can be tied to the embedding matrix.
// Unlike the paper, this code uses one sequence length throughout, and the reported loss omits the two penalties.

#include "core/api/family.h"
#include "core/models/common/network.h"
#include "core/nn/lstm_layers.h"

namespace lexiscope::neural {

/// The capability of being the base of a `ulmfit` run.
constexpr std::string_view tunableLstm = "TunableLstm";

class AwdStack : public Body {
public:
    AwdStack(nn::Parameters& parameters, const Settings& settings);

    nn::Value transformEmbeddings(const nn::Value& vectors, const nn::Indices& tokens) const override;
    nn::Value states(const nn::Value& vectors, size_t sequences, Past past) const override;
    /// Runs the layers over packed sequences, in time-major order. `predicting` adds output dropout, AR and TAR.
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

/// The settings for the five dropout rates.
Declaration awdDropoutDeclaration();
Architecture awdArchitecture();
Family awdLstmFamily();

}  // namespace lexiscope::neural
