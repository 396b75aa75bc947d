#pragma once

#include "core/eval/mistakes.h"
#include "views/pages/panel.h"
#include "views/pages/query_card.h"
#include "views/plots/curve_panels.h"
#include "views/plots/heat_map.h"
#include "views/widgets/card.h"
#include "views/widgets/table_figure.h"

namespace lexiscope {

/// Shows a fine-tuned run's learning curves, confusion matrix and worst mistakes.
class ResultsPanel : public Panel {
public:
    ResultsPanel();

    /// The choice "task" names the examples, by default the validation ones; "label-names" names their labels; and
    /// "cell" is a true class and a predicted one.
    void ask(const Inquiry& inquiry) override;

private:
    void showCurves(const Run& run, const Path& workspace);
    void showClasses();
    void showExamples(std::optional<Diagnosis::ConfusionCell> cell);

    CurvePanels* curves_ = new CurvePanels;
    HeatMap* confusion_ = new HeatMap(HeatMap::Outline::Cell);
    TableFigure* classes_ = new TableFigure;
    TableFigure* examples_ = new TableFigure;
    Card* curvesCard_ = new Card("Training", curves_);
    Card* confusionCard_ = new Card("Confusion", confusion_);
    Card* classesCard_ = new Card("By class", classes_);
    QueryCard* examplesCard_ = new QueryCard("Worst mistakes", examples_, Task::Stale::Finish);
    QPushButton* back_ = makeButton("Back to the worst mistakes", "link", [this] {
        Q_EMIT chosen({{"cell", nullptr}});
    });
    std::shared_ptr<const Diagnosis>
        diagnosis_;  ///< The diagnosis that the figures show; kept until the next one arrives.
};

}  // namespace lexiscope
