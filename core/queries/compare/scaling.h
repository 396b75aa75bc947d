#pragma once

#include "core/math/scaling_law.h"
#include "core/queries/common/query.h"

namespace lexiscope {

/// Whether the run is a finished network that predicts the next token, and was trained here with a validation text.
bool suitsScaling(const Run& run);

/// The settings --weights and --tokens, which describe a run that has not been trained.
const Declaration& forecastDeclaration();

/// Validation loss against size and tokens of training, the law that fits them, and what it predicts.
struct ScalingReport {
    static Signature signature();
    explicit ScalingReport(QueryContext& context);
    Report report(QueryContext& context) const;

    struct Row : ScalingLaw::Point {
        Run run;
    };

    std::vector<Row> fitted;  ///< By size, and then by tokens.
    /// The seeds of a run that is larger than all others and read the most tokens. The law does not see them.
    std::vector<Row> heldOut;
    std::optional<ScalingLaw> law;
    /// What the law predicts, for --weights and --tokens or else for the run that is held out.
    std::optional<ScalingLaw::Point> forecast;

    /// Returns the mean loss of the run that is held out.
    double heldOutLoss() const;
    Table table() const;
    /// Returns the law and its prediction as sentences, or the reason why there is none.
    std::string finding() const;
};

}  // namespace lexiscope
