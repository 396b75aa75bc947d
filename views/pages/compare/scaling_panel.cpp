#include "views/pages/compare/scaling_panel.h"

#include "core/queries/compare/scaling.h"
#include "core/runs/seeds.h"
#include "views/theme/theme.h"

namespace lexiscope {
namespace {

using ScalePoint = ScalingLaw::Point;

QString roundedCount(double count) {
    return count < 1e6 ? QString("%1k").arg(count / 1e3, 0, 'g', 3) : QString("%1M").arg(count / 1e6, 0, 'g', 3);
}

/// Plots the loss along one of size and tokens, with a line for each value of the other.
CurveData lossAlong(const ScalingReport& report, double ScalePoint::*along, double ScalePoint::*other) {
    const bool bySize = along == &ScalePoint::weights;
    CurveData curves{.xTitle = bySize ? "weights" : "tokens of training", .yTitle = "validation loss", .logX = true};
    std::map<double, std::map<double, std::vector<double>>> losses;
    for (const ScalePoint& point : report.fitted) losses[point.*other][point.*along].push_back(point.loss);
    for (size_t line = 0; const auto& [held, own] : losses) {
        CurveData::Series series{roundedCount(held) + (bySize ? " tokens" : " weights"),
                                 theme().layerColour(++line, losses.size() + 1),
                                 {},
                                 CurveData::Style::Dotted};
        for (const auto& [x, seeds] : own) series.points << QPointF(x, Spread::of(seeds).mean);
        curves.series.push_back(std::move(series));
    }
    if (!report.law || !report.forecast) return curves;
    CurveData::Series law{"predicted", theme().muted, {}, CurveData::Style::Reference};
    const double first = std::ranges::min(report.fitted, {}, along).*along;
    constexpr int steps = 24;
    for (int step = 0; step <= steps; ++step) {
        ScalePoint at = *report.forecast;
        at.*along = first * std::pow(at.*along / first, static_cast<double>(step) / steps);
        law.points << QPointF(at.*along, report.law->lossAt(at.weights, at.tokens));
    }
    curves.series.push_back(std::move(law));
    if (!report.heldOut.empty())
        curves.series.push_back({"measured",
                                 theme().runColour(1),
                                 {{report.heldOut.front().*along, report.heldOutLoss()}},
                                 CurveData::Style::Dotted});
    return curves;
}

}  // namespace

ScalingPanel::ScalingPanel() {
    form_->setDeclaration(forecastDeclaration());
    forecastCard_->setCaption("With zeros, the largest run is predicted from the others");
    forecastCard_->addBelow(form_, 1);
    curvesCard_->setCaption("Lower is better · dotted: the law, at the size or the tokens of the run that it predicts");
    curvesCard_->lead({tableCard_});
    setLayout(makeColumn({{curvesCard_, 5}, {sharedRow({forecastCard_, tableCard_}, {2, 5}), 3}}));
}

void ScalingPanel::ask(const Inquiry& inquiry) {
    const Json given = declaredAmong(forecastDeclaration(), inquiry.choices);
    form_->setValues(given);
    for (Card* card : {tableCard_, forecastCard_}) card->setVisible(!inquiry.runs.empty());
    if (inquiry.runs.empty())
        return curvesCard_->showMessage(
            "Train one kind of network on one text, at three sizes and for three numbers of tokens. The lesson "
            "“Scaling” does that.");
    curvesCard_->ask<ScalingReport>(
        inquiry.requestAbout(inquiry.runs, {}, given), [this](const Answer<ScalingReport>& report) {
            curves_->setPanels({lossAlong(*report, &ScalePoint::weights, &ScalePoint::tokens),
                                lossAlong(*report, &ScalePoint::tokens, &ScalePoint::weights)});
            curves_->table = [report] { return report->table(); };
            curvesCard_->setNote(qString(report->finding()));
            table_->setTable(report->table());
        });
}

}  // namespace lexiscope
