#pragma once

#include "core/queries/compare/comparison.h"
#include "views/pages/compare/context_panel.h"
#include "views/pages/compare/costs_panel.h"
#include "views/pages/compare/disagreement_card.h"
#include "views/pages/compare/grammar_panel.h"
#include "views/pages/compare/lengths_panel.h"
#include "views/pages/compare/marks_card.h"
#include "views/pages/compare/nearest_panel.h"
#include "views/pages/compare/scaling_panel.h"
#include "views/pages/compare/sts_panel.h"
#include "views/pages/compare/written_answers_card.h"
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
    /// Returns the chosen runs, or else the newest few runs of one model on one corpus. For sentences, the default is
    /// the newest contextual model and the newest word vectors.
    std::vector<Run> shownRuns() const override;
    std::optional<Offer> offer() const override { return besideShownRuns(gptOffer()); }
    void pickRun(const std::string& id) override { toggleRun(id); }
    bool showsSeveralRuns() const override { return true; }

private:
    bool fits(const Run& run) const override;
    bool comparesSentences() const { return tab_->current() == "nearest" || tab_->current() == "sts"; }
    void refresh() override;
    void refreshCurves(const std::vector<Run>& runs);
    void showCurves(const Comparison& comparison, const std::string& caption);
    QComboBox* comboFor(const std::string& key, const QString& name);

    Chips* tab_ = chipsFor("tab", "Show",
                           {{"curves", "Curves"},
                            {"context", "Context"},
                            {"grammar", "Grammar"},
                            {"nearest", "Sentences"},
                            {"sts", "STS"},
                            {"lengths", "Lengths"},
                            {"scaling", "Scaling"},
                            {"costs", "Costs"},
                            {"marks", "Marks"}});
    ContextPanel* context_ = new ContextPanel(session());
    GrammarPanel* grammar_ = new GrammarPanel(session().folder());
    NearestPanel* nearest_ = new NearestPanel(session());
    StsPanel* sts_ = new StsPanel(session());
    LengthsPanel* lengths_ = new LengthsPanel(session());
    ScalingPanel* scaling_ = new ScalingPanel;
    CostsPanel* costs_ = new CostsPanel;
    MarksCard* marks_ = new MarksCard(session(), [this](const std::string& source) { choose("marked-on", source); });
    WrittenAnswersCard* answers_ = new WrittenAnswersCard;
    QWidget* handedIn_ = wrapLayout(sharedRow({marks_, answers_}, {3, 2}));
    QWidget* curveControls_;
    QComboBox* metric_ = comboFor("metric", "Metric");
    QComboBox* against_ = comboFor("against", "Along the bottom");
    QComboBox* scale_ = comboFor("scale", "Scale");
    QComboBox* smoothing_ = comboFor("smoothing", "Smoothing");
    QComboBox* test_ = makeCombo("Test text", [this](const std::string& source) { choose("test", source); });
    CurvePanels* curves_ = new CurvePanels;
    TableFigure* results_ = new TableFigure;
    QueryCard* curvesCard_ = new QueryCard("Curves", curves_, Task::Stale::Finish);
    QueryCard* resultsCard_ = new QueryCard("Results", results_, Task::Stale::Finish);
    DisagreementCard* sentencesCard_ = new DisagreementCard([this](const Words& pair) { choose("pair", pair); });
    Card* empty_ = offerCard(session(), "There are no runs to compare yet",
                             "Count n-grams of four lengths in the built-in sentences, and see which predicts best.",
                             countingOffer("compare"));
    QWidget* body_;
};

}  // namespace lexiscope
