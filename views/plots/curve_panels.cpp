#include "views/plots/curve_panels.h"

namespace lexiscope {

void CurvePanels::setPanels(std::vector<CurveData> panels) {
    for (; plots_.size() > panels.size(); plots_.pop_back()) delete plots_.back();
    while (plots_.size() < panels.size()) add(plots_.emplace_back(new CurvePlot), 1);
    for (size_t i = 0; i < panels.size(); ++i) plots_[i]->setData(std::move(panels[i]));
}

}  // namespace lexiscope
