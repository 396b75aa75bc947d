#pragma once

#include "core/queries/inside/prediction_input.h"

namespace lexiscope {

/// Input attribution: how much each token of a text adds to the log probability of a model's answer, in nats.
struct Saliency {
    static constexpr std::array<const char*, 2> methodNames{"occlusion", "integrated-gradients"};

    static Signature signature();
    explicit Saliency(QueryContext& context);
    Report report(QueryContext& context) const;

    Table table() const;
    /// Returns sentences on the answer, on how well the integral adds up, and on the agreement with attention.
    std::string summary() const;
    std::optional<double> rankCorrelation() const;

    Words tokens;  ///< Without special tokens and masks, which always stay.
    std::vector<double> scores;
    std::vector<double>
        attention;  ///< From the predicting position: the mean over the last layer's heads. It may be empty.
    std::string answer;
    double probability = 0;
    /// For integrated gradients: ln p less its value with zero embeddings, to which the scores should add up.
    std::optional<double> wholeChange;
    size_t steps = 0;

private:
    void explainNetwork(QueryContext& context, const Predictor& model, bool integrates);
    void integrate(const Predictor& model, const Encoding& encoding, const std::vector<size_t>& positions,
                   WordId output, const Progress& progress);
    void explainCounts(QueryContext& context);
    void explainLabel(QueryContext& context);
    /// Scores each token by the fall in ln p when it is left out.
    void occlude(const std::function<double(size_t token)>& probabilityWithout, const Progress& progress);
};

}  // namespace lexiscope
