#include "views/pages/words/ratios_panel.h"

namespace lexiscope {

RatiosPanel::RatiosPanel() {
    ratiosCard_->lead({fitCard_});
    setLayout(sharedRow({ratiosCard_, fitCard_}, {1, 1}));
}

void RatiosPanel::ask(const Inquiry& inquiry) {
    Inquiry own = inquiry.ofFirstRun(inquiry.choice<std::string>("inside", ""));
    own.epoch.reset();
    ratiosCard_->load(
        own.key(),
        [own](const Progress& progress) {
            const Run& run = own.runs.front();
            const auto model = own.cache->modelWithState(run);
            return CountRatios(own.cache->corpusOf(run, progress)->text, *requireCapability<WordVectors>(model, run),
                               *requireCapability<CountFit>(model, run), own.text);
        },
        [this, run = own.runs.front()](const CountRatios& found) {
            shown_.assign(found.words.begin(), found.words.end());
            for (const std::vector<Cell>& row : found.ratios.rows) shown_.push_back(row.front().text);
            ratiosCard_->setCaption(qString(fmt::format("{} · how likely a probe word k is near {} and near {}",
                                                        run.name, inQuotes(found.words[0]), inQuotes(found.words[1]))));
            ratiosCard_->setNote(
                "A ratio far from 1 sets the two apart. Probes that you do not type are picked for showing this well.");
            ratios_->setTable(found.ratios);
            showFit(found, run.colour);
        });
}

void RatiosPanel::showFit(const CountRatios& found, int colour) {
    ScatterData cloud{.colour = colour, .axes = {{"log X, as counted", "w · w̃ + b + b̃, as fitted"}}};
    QStringList names;
    for (size_t side = 0; side < 2; ++side) {
        const CountRatios::Fit& fit = found.fits.at(side);
        for (size_t i = 0; i < fit.points.size(); ++i) {
            if (std::ranges::count(std::span(shown_).subspan(2), fit.contexts[i]) > 0 && fit.points[i].x > 1)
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

std::vector<std::string> RatiosPanel::commands(const Inquiry& inquiry) const {
    Inquiry own = inquiry;
    own.epoch.reset();
    return {own.command("ratios", shown_)};
}

}  // namespace lexiscope
