#pragma once

#include "views/pages/panel.h"
#include "views/pages/query_card.h"
#include "views/plots/curve_panels.h"
#include "views/widgets/card.h"
#include "views/widgets/settings_form.h"
#include "views/widgets/table_figure.h"

namespace lexiscope {

/// Plots time and memory against sequence length for each kind of layer.
class CostsPanel : public Panel {
public:
    CostsPanel();

    /// Reads the settings of costDeclaration() from the choices.
    void ask(const Inquiry& inquiry) override;

private:
    void measure();

    CardRequest request_;
    int renewals_ = 0;
    SettingsForm* form_ = makeForm();
    CurvePanels* curves_ = new CurvePanels;
    TableFigure* table_ = new TableFigure;
    QueryCard* curvesCard_ = new QueryCard("Cost against length", curves_);
    Card* tableCard_ = new Card("Formula and measurement", table_);
};

}  // namespace lexiscope
