#pragma once

#include "core/queries/inside/prediction_input.h"

namespace lexiscope {

/// Direct logit attribution (Elhage et al. 2021). The last hidden state is a sum of what the embeddings, heads and MLPs
/// wrote to the residual stream. With each layer norm's divisor held at its value in this pass, the logit is linear in
/// that sum, so each part has a share of it. An activation function in an output head is held likewise, at f(x) / x.
struct LogitAttribution {
    struct Share {
        std::string part;
        double value;
    };

    static Signature signature();
    explicit LogitAttribution(QueryContext& context);
    Report report(QueryContext& context) const;

    /// Returns every share, the largest in size first.
    std::vector<Share> ranked() const;
    Table table() const;

    Encoding encoding;
    ChosenTarget target;
    double logit = 0;                        ///< As the forward pass gave it.
    std::vector<std::vector<double>> heads;  ///< [layer][head]
    std::vector<double> mlps;
    double embedding = 0;
    double bias = 0;  ///< The biases of the layer norms, the attention outputs and the output layer.

private:
    /// Adds a step's own shares, and passes `direction`, the logit's weight on each of its values, on to its inputs.
    void passBack(const ForwardPass& pass, size_t index, std::vector<std::vector<double>>& directions);
};

}  // namespace lexiscope
