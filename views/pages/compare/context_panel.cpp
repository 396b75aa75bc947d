#include "views/pages/compare/context_panel.h"

#include <QPointF>

#include "core/queries/compare/reach.h"
#include "views/pages/page.h"
#include "views/theme/theme.h"

namespace lexiscope {
namespace {

std::vector<CurveData> contextCurves(const ContextReport& report) {
    std::vector<uint64_t> axes;
    std::vector<CurveData> panels;
    for (const ContextReport::Row& row : report.rows) {
        const size_t axis = std::ranges::find(axes, row.fingerprint) - axes.begin();
        if (axis == axes.size()) {
            axes.push_back(row.fingerprint);
            panels.push_back({.title = qString(row.symbols),
                              .xTitle = "tokens of context",
                              .yTitle = "perplexity",
                              .logX = true,
                              .logY = true});
        }
        CurveData::Series series{
            qString(row.run.name), theme().runColour(row.run.colour), {}, CurveData::Style::Dotted};
        for (const auto& [context, perplexity] : row.points)
            series.points << QPointF(static_cast<double>(context), perplexity);
        panels[axis].series.push_back(std::move(series));
    }
    return panels;
}

}  // namespace

ContextPanel::ContextPanel(Session& session) : session_(session) {
    tableCard_->setCaption("“Enough” is the shortest context whose perplexity is within 2% of the run's lowest");
    text_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    tableCard_->addBelow(wrapLayout(makeFlow({text_, nullptr})));
    curvesCard_->lead({tableCard_});
    setLayout(makeColumn({{curvesCard_, 4}, {tableCard_, 3}}));
}

void ContextPanel::ask(const Inquiry& inquiry) {
    const std::string source = inquiry.choice("corpus");
    std::vector<Option> texts = corpusOptions(session_, source);
    texts.insert(texts.begin(), {"", "The runs' held-out text"});
    showOptions(text_, texts, source);
    CardRequest request = inquiry.requestAbout(inquiry.runs, {}, {{"corpus", source}});
    // Scoring takes longer than the interval between snapshots. Leaving the weights of an active run out of the
    // request's key stops each new snapshot from restarting it.
    for (Run& run : request.runs) {
        if (run.isActive()) run.weights.clear();
    }
    curvesCard_->ask<ContextReport>(request, [this, colours = coloursOf(inquiry.runs)](const auto& found) {
        const ContextReport& report = *found;
        curves_->setPanels(contextCurves(report));
        curves_->table = [table = report.table()] { return table; };
        table_->setTable(report.table(), colours);
        curvesCard_->setCaption(qString("Perplexity on " + report.text +
                                        ", when a model sees only its last few tokens · a line ends at 64 tokens, or "
                                        "at the most that its model can use"));
        curvesCard_->setNote(curves_->count() > 1 ? "Runs with different tokens cannot share an axis." : "", "warning");
    });
}

}  // namespace lexiscope
