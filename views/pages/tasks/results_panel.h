#pragma once

#include "core/eval/mistakes.h"
#include "views/pages/session.h"
#include "views/plots/curve_panels.h"
#include "views/plots/heat_map.h"
#include "views/widgets/card.h"
#include "views/widgets/table_figure.h"

namespace lexiscope {

/// A run's curves as it trains, and where it goes wrong.
class ResultsPanel : public QWidget {
    Q_OBJECT

public:
    explicit ResultsPanel(Session& session);

    /// With no `source`, the examples are those on which it was validated.
    /// `reading` holds the settings for reading that source.
    void ask(const Run& run, const std::string& source, const Json& reading,
             const std::optional<Diagnosis::Cause>& cell);

Q_SIGNALS:
    /// A patch to the page's choices.
    void chosen(const Json& changes);

private:
    void showCurves(const Run& run);
    void showClasses();
    void showExamples();

    Session& session_;
    CurvePanels* curves_ = new CurvePanels;
    HeatMap* confusion_ = new HeatMap(HeatMap::Outline::Cell);
    TableFigure* classes_ = new TableFigure;
    TableFigure* examples_ = new TableFigure;
    Card* curvesCard_ = new Card("Training", curves_);
    Card* confusionCard_ = new Card("Confusion", confusion_);
    Card* classesCard_ = new Card("By class", classes_);
    Card* examplesCard_ = new Card("Worst mistakes", examples_, Task::Stale::Finish);
    QPushButton* back_;
    std::shared_ptr<const Diagnosis> diagnosis_;  ///< What the figures show, until the next one replaces it.
    std::optional<Diagnosis::Cause> cell_;
};

}  // namespace lexiscope
