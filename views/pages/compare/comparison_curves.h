#pragma once

#include "core/queries/compare/comparison.h"
#include "views/plots/curve_plot.h"

namespace lexiscope {

struct CurveChoices {
    std::string against;  ///< "epochs", "tokens", "seconds" or "setting".
    bool logarithmic = false;
    bool smoothed = false;
};

/// Returns one plot for each panel that has the metric. Seeds are drawn as a mean with a band for their range, and
/// count-based models as horizontal lines.
std::vector<CurveData> comparisonCurves(const Comparison& comparison, const CurveChoices& choices);

}  // namespace lexiscope
