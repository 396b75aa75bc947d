#pragma once

#include "views/plots/curve_plot.h"
#include "views/plots/figure_row.h"

namespace lexiscope {

/// Plots side by side, each with an axis of its own.
class CurvePanels : public FigureRow {
public:
    CurvePanels() { layout()->setSpacing(24); }
    void setPanels(std::vector<CurveData> panels);
    size_t count() const { return plots_.size(); }

private:
    std::vector<CurvePlot*> plots_;
};

}  // namespace lexiscope
