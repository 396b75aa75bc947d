#pragma once

#include "core/queries/compare/length_report.h"
#include "views/pages/session.h"
#include "views/plots/curve_panels.h"
#include "views/widgets/card.h"
#include "views/widgets/table_figure.h"

namespace lexiscope {

/// Copying and reversing, beyond the lengths of training.
class LengthsPanel : public QWidget {
public:
    explicit LengthsPanel(Session& session);
    void ask(std::vector<Run> runs);

private:
    Session& session_;
    CurvePanels* curves_ = new CurvePanels;
    TableFigure* table_ = new TableFigure;
    Card* curvesCard_ = new Card("Does it carry over to longer sequences?", curves_);
    Card* tableCard_ = new Card("Answers that are wholly right", table_);
};

}  // namespace lexiscope
