#pragma once

#include "core/queries/compare/kept_costs.h"
#include "views/plots/curve_panels.h"
#include "views/widgets/card.h"
#include "views/widgets/settings_form.h"
#include "views/widgets/table_figure.h"

namespace lexiscope {

/// Time and memory against length, for each kind of layer.
class CostsPanel : public QWidget {
public:
    CostsPanel(Path workspace, SettingsForm::OnEdit onEdit);
    /// `given` holds settings of costDeclaration, as typed.
    void ask(const Json& given);

private:
    void measure(LayerCosts (*take)(Workspace&, const Json&, const Progress&), int renewal);

    Path workspace_;
    Json given_;
    int renewals_ = 0;
    SettingsForm* form_;
    CurvePanels* curves_ = new CurvePanels;
    TableFigure* table_ = new TableFigure;
    Card* curvesCard_ = new Card("Cost against length", curves_);
    Card* tableCard_ = new Card("Formula and measurement", table_);
};

}  // namespace lexiscope
