#include "views/pages/compare/costs_panel.h"

#include <QPointF>

#include "core/base/strings.h"
#include "core/queries/compare/costs.h"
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

CostsPanel::CostsPanel() {
    form_->setDeclaration(costDeclaration());
    auto* settings = new Card("One layer");
    settings->addBelow(form_, 1);
    settings->addBelow(makeButton("Measure again", "link", [this] {
        request_.given["timings"] = "renew";
        request_.revision = ++renewals_;
        measure();
    }));
    curvesCard_->setCaption(
        "Forward and backward on one thread of this machine · a steeper line is a higher power of n");
    tableCard_->setCaption(
        "Powers are fitted to the three longest n · steps: sequential operations · path: the longest between two "
        "tokens");
    curvesCard_->lead({tableCard_});
    setLayout(makeColumn({{sharedRow({settings, curvesCard_}, {2, 7}), 5}, {tableCard_, 4}}));
}

void CostsPanel::ask(const Inquiry& inquiry) {
    const Json given = declaredAmong(costDeclaration(), inquiry.choices);
    form_->setValues(given);
    if (!request_.cache || declaredAmong(costDeclaration(), request_.given) != given)
        request_ = inquiry.requestAbout({}, {}, given);
    request_.given.emplace("timings", "kept");
    measure();
}

void CostsPanel::measure() {
    curvesCard_->ask<Costs>(request_, [this](const Answer<Costs>& found) {
        const LayerCosts& costs = found->measured;
        curves_->setPanels({costCurves(costs, &LayerCosts::Layer::seconds, "milliseconds", 1e3),
                            costCurves(costs, &LayerCosts::Layer::bytes, "megabytes", 1e-6)});
        curves_->table = [costs] { return costs.points(); };
        table_->setTable(costs.table(), {0, 1, 2, 3, 4});
    });
}

}  // namespace lexiscope
