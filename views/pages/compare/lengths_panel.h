#pragma once

#include "views/pages/panel.h"
#include "views/pages/query_card.h"
#include "views/pages/session.h"
#include "views/plots/curve_panels.h"
#include "views/widgets/card.h"
#include "views/widgets/table_figure.h"

namespace lexiscope {

/// Shows length generalisation: accuracy at copying and reversing sequences longer than those seen in training.
class LengthsPanel : public Panel {
public:
    explicit LengthsPanel(Session& session);
    void ask(const Inquiry& inquiry) override;

private:
    CurvePanels* curves_ = new CurvePanels;
    TableFigure* table_ = new TableFigure;
    QueryCard* curvesCard_ = new QueryCard("Does it carry over to longer sequences?", curves_);
    Card* tableCard_ = new Card("Answers that are wholly right", table_);
};

}  // namespace lexiscope
