#include "views/pages/words/ratios_panel.h"

#include <QPointF>

namespace lexiscope {

RatiosPanel::RatiosPanel() {
    ratiosCard_->lead({fitCard_});
    setLayout(sharedRow({ratiosCard_, fitCard_}, {1, 1}));
}

void RatiosPanel::ask(const Inquiry& inquiry) {
    ratiosCard_->ask<CountRatios>(
        inquiry.request(unlessBlank(inquiry.choice("inside")), {{"cells", true}}),
        [this, run = inquiry.runs.front()](const Answer<CountRatios>& found) {
            ratiosCard_->setCaption(
                qString(fmt::format("{} · how likely a probe word k is near {} and near {}", run.name,
                                    inQuotes(found->words[0]), inQuotes(found->words[1]))));
            ratiosCard_->setNote(
                "A ratio far from 1 sets the two apart. Probes that you do not type are picked for showing this well.");
            ratios_->setTable(found->ratios);
            showFit(*found, run.colour);
        });
}

void RatiosPanel::showFit(const CountRatios& found, int colour) {
    ScatterData cloud{.colour = colour, .axes = {{"log X, as counted", "w · w̃ + b + b̃, as fitted"}}};
    QStringList names;
    for (size_t side = 0; side < 2; ++side) {
        const CountRatios::Fit& fit = found.fits.at(side);
        for (size_t i = 0; i < fit.points.size(); ++i) {
            if (std::ranges::count(found.ratios.rows, fit.contexts[i],
                                   [](const std::vector<Cell>& row) { return row.front().text; }) > 0 &&
                fit.points[i].x > 1)
                cloud.marks.push_back({cloud.points.size(), false});
            cloud.points.emplace_back(fit.points[i].x, fit.points[i].y);
            names << visibleToken(found.words.at(side)) + " · " + visibleToken(fit.contexts[i]);
        }
    }
    cloud.label = [names](size_t point) { return names[static_cast<qsizetype>(point)]; };
    cloud.home = cloud.bounds();
    cloud.lines = {{QPointF(1, 1) * cloud.home.left(), QPointF(1, 1) * cloud.home.right(), Qt::DotLine}};
    fitCard_->setCaption(
        qString(countOf(cloud.points.size(), "count") + " of the two words · a perfect fit lies on the line"));
    fitCard_->setNote(qString(fmt::format(
        "A fitted logarithm is typically off by {:.2f}. Small counts weigh little in the loss, and fit worst.",
        found.error())));
    fit_->table = [table = found.fitTable()] { return table; };
    fit_->setData(std::move(cloud), false);
}

}  // namespace lexiscope
