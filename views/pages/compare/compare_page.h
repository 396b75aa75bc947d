#pragma once

#include "core/queries/compare/comparison.h"
#include "views/pages/compare/context_panel.h"
#include "views/pages/compare/costs_panel.h"
#include "views/pages/compare/lengths_panel.h"
#include "views/pages/compare/marks_card.h"
#include "views/pages/offers.h"
#include "views/pages/page.h"
#include "views/plots/curve_panels.h"
#include "views/widgets/card.h"
#include "views/widgets/table_figure.h"
#include "views/widgets/token_strip.h"

namespace lexiscope {

class ComparePage : public Page {
public:
    explicit ComparePage(Session& session);
    std::string caveat() const override { return {}; }
    /// Returns the chosen runs, or else the newest few runs of one model on one corpus.
    std::vector<Run> shownRuns() const override;
    std::optional<Offer> offer() const override { return besideShownRuns(gptOffer()); }
    void pickRun(const std::string& id) override { toggleRun(id); }

private:
    bool fits(const Run& run) const override;
    void refresh() override;
    void refreshCurves(const std::vector<Run>& runs);
    void showCurves(const Comparison& comparison, const std::string& caption);
    void showDisagreements(const Comparison& comparison);

    Chips* tab_ = chipsFor(
        "tab", "Show",
        {{"curves", "Curves"}, {"context", "Context"}, {"lengths", "Lengths"}, {"costs", "Costs"}, {"marks", "Marks"}});
    ContextPanel* context_ = new ContextPanel(session());
    LengthsPanel* lengths_ = new LengthsPanel(session());
    CostsPanel* costs_ = new CostsPanel;
    MarksCard* marks_ = new MarksCard(session(), [this](const std::string& source) { choose("marked-on", source); });
    QWidget* curveControls_;
    QComboBox* metric_ = makeCombo("Metric", [this](const std::string& metric) { choose("metric", metric); });
    Chips* against_ =
        chipsFor("against", "Along the bottom",
                 {{"epochs", "Epochs"}, {"tokens", "Tokens"}, {"seconds", "Seconds"}, {"setting", "Setting"}});
    Chips* scale_ = chipsFor("scale", "Scale", {{"log", "Log"}, {"linear", "Linear"}});
    Chips* smoothing_ = chipsFor("smoothing", "Smoothing", {{"raw", "Raw"}, {"smooth", "Smoothed"}});
    QComboBox* test_ = makeCombo("Test text", [this](const std::string& source) { choose("test", source); });
    CurvePanels* curves_ = new CurvePanels;
    TableFigure* results_ = new TableFigure;
    TokenStrip* sentences_ = new TokenStrip;
    QueryCard* curvesCard_ = new QueryCard("Curves", curves_, Task::Stale::Finish);
    QueryCard* resultsCard_ = new QueryCard("Results", results_, Task::Stale::Finish);
    QueryCard* sentencesCard_ = new QueryCard("Where they disagree most", sentences_);
    Card* empty_ = offerCard(session(), "There are no runs to compare yet",
                             "Count n-grams of four lengths in the built-in sentences, and see which predicts best.",
                             countingOffer("compare"));
    QWidget* body_;
};

}  // namespace lexiscope
