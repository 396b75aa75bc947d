#include "views/plots/curve_panels.h"

#include <QPainter>

namespace lexiscope {

CurvePanels::CurvePanels() {
    row_->setContentsMargins({});
    row_->setSpacing(24);
}

void CurvePanels::setPanels(std::vector<CurveData> panels) {
    for (; plots_.size() > panels.size(); plots_.pop_back()) delete plots_.back();
    while (plots_.size() < panels.size()) row_->addWidget(plots_.emplace_back(new CurvePlot), 1);
    for (size_t i = 0; i < panels.size(); ++i) plots_[i]->setData(std::move(panels[i]));
}

void CurvePanels::paintFigure(QPainter& painter, QSize /*size*/) {
    for (CurvePlot* plot : plots_) {
        painter.save();
        painter.translate(plot->pos());
        plot->paintFigure(painter, plot->size());
        painter.restore();
    }
}

}  // namespace lexiscope
