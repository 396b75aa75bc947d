#pragma once

#include "core/queries/compare/comparison.h"
#include "views/plots/curve_plot.h"

namespace lexiscope {

struct CurveChoices {
    std::string against;  ///< "epochs", "tokens", "seconds" or "setting".
    bool logarithmic = false;
    bool smoothed = false;
};

/// One plot for each panel that has the metric. Seeds become a mean with a band, and counted models level lines.
std::vector<CurveData> comparisonCurves(const Comparison& comparison, const CurveChoices& choices);

}  // namespace lexiscope
