#include "views/pages/compare/lengths_panel.h"

#include <QPointF>

#include "core/queries/compare/lengths.h"
#include "core/text/sequence_tasks.h"
#include "views/pages/offers.h"
#include "views/theme/theme.h"

namespace lexiscope {
namespace {

std::vector<CurveData> lengthCurves(const LengthReport& report) {
    std::vector<CurveData> panels;
    for (const auto& [run, task, right] : report.rows) {
        auto panel = std::ranges::find(panels, qString(capitalised(task)), &CurveData::title);
        if (panel == panels.end()) {
            panel = panels.insert(
                panel, {.title = qString(capitalised(task)), .xTitle = "letters", .yTitle = "% exact match"});
            panel->notes.push_back({{SequenceExample::longestTrained, 100}, "longest in training"});
        }
        CurveData::Series series{qString(run.name).remove(qString(task + " positions=")),
                                 theme().runColour(run.colour),
                                 {},
                                 CurveData::Style::Dotted};
        for (const double share : right)
            series.points << QPointF(static_cast<double>(series.points.size() + 1), 100 * share);
        panel->series.push_back(std::move(series));
    }
    return panels;
}

}  // namespace

LengthsPanel::LengthsPanel(Session& session) {
    auto* action = new BackgroundAction(session);
    const auto offer = [&](const std::string& task) {
        return makeButton(positionsOffer(task).label, "",
                          [&session, action, task] { acceptOffer(session, *action, positionsOffer(task)); });
    };
    curvesCard_->setCaption("Each model reads “k c f =” and must write the letters again, or backwards");
    curvesCard_->addBelow(wrapLayout(makeFlow({offer("copy"), offer("reverse"), nullptr})));
    curvesCard_->addBelow(action);
    tableCard_->setCaption("Each run has one seed, and other seeds may differ a good deal");
    curvesCard_->lead({tableCard_});
    setLayout(makeColumn({{curvesCard_, 5}, {tableCard_, 3}}));
}

void LengthsPanel::ask(const Inquiry& inquiry) {
    std::vector<Run> runs = inquiry.runs;
    const size_t pending = std::erase_if(runs, [](const Run& run) { return run.isActive(); });
    std::erase_if(runs, [](const Run& run) { return run.weights.empty(); });
    tableCard_->setVisible(!runs.empty());
    curvesCard_->setNote(qString(pending > 0 ? countOf(pending, "run") + " to come" : ""));
    if (runs.empty()) {
        return curvesCard_->showMessage(pending > 0 ? "The first of these runs is still training."
                                                    : "Train a small GPT with each position encoding: learned, "
                                                      "sinusoidal, relative and none. It takes about a minute.");
    }
    const auto show = [this, colours = coloursOf(runs)](const Answer<LengthReport>& report) {
        curves_->setPanels(lengthCurves(*report));
        curves_->table = [report] { return report->points(); };
        table_->setTable(report->table(), colours);
    };
    curvesCard_->ask<LengthReport>(inquiry.requestAbout(runs), show);
}

}  // namespace lexiscope
