#pragma once

#include <QHBoxLayout>

#include "views/plots/curve_plot.h"

namespace lexiscope {

/// Plots side by side, each with an axis of its own.
class CurvePanels : public Figure {
public:
    CurvePanels();
    void setPanels(std::vector<CurveData> panels);
    size_t count() const { return plots_.size(); }
    void paintFigure(QPainter& painter, QSize size) override;

private:
    QHBoxLayout* row_ = new QHBoxLayout(this);
    std::vector<CurvePlot*> plots_;
};

}  // namespace lexiscope
