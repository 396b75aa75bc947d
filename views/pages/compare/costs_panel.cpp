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

CostsPanel::CostsPanel(Path workspace, SettingsForm::OnEdit onEdit)
    : workspace_(std::move(workspace)), form_(new SettingsForm(std::move(onEdit))) {
    form_->setDeclaration(costDeclaration());
    auto* settings = new Card("One layer");
    settings->addBelow(form_, 1);
    settings->addBelow(makeButton("Measure again", "link", [this] { measure(renewCosts, ++renewals_); }));
    curvesCard_->setCaption(
        "Forward and backward on one thread of this machine · a steeper line is a higher power of n");
    tableCard_->setCaption(
        "Powers are fitted to the three longest n · steps must be taken in turn · path: the longest between two "
        "tokens");
    curvesCard_->lead({tableCard_});
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(14);
    column->addLayout(sharedRow({settings, curvesCard_}, {2, 7}), 5);
    column->addWidget(tableCard_, 4);
}

void CostsPanel::ask(const Json& given) {
    form_->setValues(given);
    given_ = given;
    measure(keptCosts, renewals_);
}

void CostsPanel::measure(LayerCosts (*take)(Workspace&, const Json&, const Progress&), int renewal) {
    curvesCard_->load(
        {given_, renewal, theme().dark},
        [take, given = given_, folder = workspace_](const Progress& progress) {
            Workspace workspace(folder);
            return take(workspace, given, progress);
        },
        [this](const LayerCosts& costs) {
            curves_->setPanels({costCurves(costs, &LayerCosts::Layer::seconds, "milliseconds", 1e3),
                                costCurves(costs, &LayerCosts::Layer::bytes, "megabytes", 1e-6)});
            curves_->table = [costs] { return costs.points(); };
            table_->setTable(costs.table(), {0, 1, 2, 3, 4});
        });
}

}  // namespace lexiscope
