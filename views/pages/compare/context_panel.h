#pragma once

#include "views/pages/panel.h"
#include "views/pages/query_card.h"
#include "views/pages/session.h"
#include "views/plots/curve_panels.h"
#include "views/widgets/card.h"
#include "views/widgets/table_figure.h"

namespace lexiscope {

/// Plots each run's perplexity against the context length.
class ContextPanel : public Panel {
public:
    explicit ContextPanel(Session& session);

    void ask(const Inquiry& inquiry) override;

private:
    Session& session_;
    QComboBox* text_ = makeCombo("Text to score", setterOf("corpus"));
    CurvePanels* curves_ = new CurvePanels;
    TableFigure* table_ = new TableFigure;
    QueryCard* curvesCard_ = new QueryCard("How far back does each model look?", curves_);
    Card* tableCard_ = new Card("Perplexity by context", table_);
};

}  // namespace lexiscope
