#pragma once

#include "core/queries/compare/comparison.h"
#include "views/pages/compare/context_panel.h"
#include "views/pages/compare/costs_panel.h"
#include "views/pages/compare/lengths_panel.h"
#include "views/pages/compare/marks_card.h"
#include "views/pages/page.h"
#include "views/plots/curve_panels.h"
#include "views/widgets/card.h"
#include "views/widgets/table_figure.h"
#include "views/widgets/token_strip.h"

namespace lexiscope {

class ComparePage : public Page {
public:
    explicit ComparePage(Session& session);
    std::vector<std::string> commands() const override;
    /// The chosen runs, or else the newest few of the same kind on the same text.
    std::vector<Run> shownRuns() const override;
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
    ContextPanel* context_ =
        new ContextPanel(session(), [this](const std::string& source) { choose("corpus", source); });
    LengthsPanel* lengths_ = new LengthsPanel(session());
    CostsPanel* costs_ = new CostsPanel(
        session().folder(), [this](const std::string& name, const std::string& text) { choose(name, text); });
    MarksCard* marks_ = new MarksCard(session(), [this](const std::string& source) { choose("marked-on", source); });
    QWidget* curveControls_;
    QComboBox* metric_;
    Chips* against_;
    Chips* scale_;
    Chips* smoothing_;
    QComboBox* test_;
    CurvePanels* curves_ = new CurvePanels;
    TableFigure* results_ = new TableFigure;
    TokenStrip* sentences_ = new TokenStrip;
    Card* curvesCard_ = new Card("Curves", curves_, Task::Stale::Finish);
    Card* resultsCard_ = new Card("Results", results_, Task::Stale::Finish);
    Card* sentencesCard_ = new Card("Where they disagree most", sentences_);
    Card* empty_ = new Card("There are no runs to compare yet");
    QWidget* body_;
};

}  // namespace lexiscope
