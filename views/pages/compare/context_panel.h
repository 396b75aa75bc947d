#pragma once

#include "views/pages/session.h"
#include "views/plots/curve_panels.h"
#include "views/widgets/card.h"
#include "views/widgets/table_figure.h"

namespace lexiscope {

/// Perplexity against the number of tokens that each run may see.
class ContextPanel : public QWidget {
public:
    ContextPanel(Session& session, std::function<void(const std::string& source)> onTextChosen);
    void ask(const std::vector<Run>& runs, const std::string& source);

private:
    Session& session_;
    QComboBox* text_;
    CurvePanels* curves_ = new CurvePanels;
    TableFigure* table_ = new TableFigure;
    Card* curvesCard_ = new Card("How far back does each model look?", curves_);
    Card* tableCard_ = new Card("Perplexity by context", table_);
};

}  // namespace lexiscope
