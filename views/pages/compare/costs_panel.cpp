#include "views/pages/compare/costs_panel.h"

#include "core/base/strings.h"
#include "views/theme/theme.h"

namespace lexiscope {
namespace {

CurveData costCurves(const LayerCosts& costs, std::vector<double> LayerCosts::Layer::*cost, const char* unit,
                     double factor) {
    CurveData curves{.xTitle = "length n", .yTitle = unit, .logX = true, .logY = true};
    for (const LayerCosts::Layer& layer : costs.layers) {
        CurveData::Series series{qString(layer.name).remove(" attention"),
                                 theme().runColour(static_cast<int>(curves.series.size())),
                                 {},
                                 CurveData::Style::Dotted};
        for (size_t i = 0; i < costs.lengths.size(); ++i)
            series.points << QPointF(static_cast<double>(costs.lengths[i]), factor * (layer.*cost)[i]);
        curves.series.push_back(std::move(series));
    }
    return curves;
}

}  // namespace

CostsPanel::CostsPanel(SettingsForm::OnEdit onEdit) : form_(new SettingsForm(std::move(onEdit))) {
    form_->setDeclaration(costDeclaration());
    auto* settings = new Card("One layer");
    settings->addBelow(form_, 1);
    curvesCard_->setCaption("Forward and backward on one thread, measured now · a steeper line is a higher power of n");
    tableCard_->setCaption("Powers are fitted to the three longest n · a path is counted in layers or steps");
    curvesCard_->lead({tableCard_});
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(14);
    column->addLayout(sharedRow({settings, curvesCard_}, {2, 7}), 5);
    column->addWidget(tableCard_, 4);
}

void CostsPanel::ask(const Json& given) {
    form_->setValues(given);
    curvesCard_->load(
        {given, theme().dark},
        [given](const Progress& progress) {
            return LayerCosts({costDeclaration(), given}, progress);
        },
        [this](const LayerCosts& costs) {
            curves_->setPanels({costCurves(costs, &LayerCosts::Layer::seconds, "milliseconds", 1e3),
                                costCurves(costs, &LayerCosts::Layer::bytes, "megabytes", 1e-6)});
            curves_->table = [costs] { return costs.points(); };
            table_->setTable(costs.table(), {0, 1, 2, 3, 4});
        });
}

}  // namespace lexiscope
