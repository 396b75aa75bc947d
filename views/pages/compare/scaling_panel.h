#pragma once

#include "views/pages/panel.h"
#include "views/pages/query_card.h"
#include "views/plots/curve_panels.h"
#include "views/widgets/card.h"
#include "views/widgets/settings_form.h"
#include "views/widgets/table_figure.h"

namespace lexiscope {

/// Plots validation loss against size and against tokens, with a scaling law and its prediction.
class ScalingPanel : public Panel {
public:
    ScalingPanel();
    /// Reads the settings of forecastDeclaration() from the choices.
    void ask(const Inquiry& inquiry) override;

private:
    SettingsForm* form_ = makeForm();
    CurvePanels* curves_ = new CurvePanels;
    TableFigure* table_ = new TableFigure;
    QueryCard* curvesCard_ = new QueryCard("Loss against size and tokens", curves_);
    Card* tableCard_ = new Card("Measured and predicted", table_);
    Card* forecastCard_ = new Card("A run to predict");
};

}  // namespace lexiscope
