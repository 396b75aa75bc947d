#pragma once

#include "core/queries/language/rescore.h"
#include "views/pages/panel.h"
#include "views/pages/query_card.h"
#include "views/plots/curve_plot.h"
#include "views/widgets/controls.h"
#include "views/widgets/table_figure.h"

namespace lexiscope {

/// Rescores n-best lists with the first run's language model: those of the choice "nbest", or else the typed
/// candidates.
class RescorePanel : public Panel {
public:
    RescorePanel();

    void ask(const Inquiry& inquiry) override;
    /// Returns the candidates between "|" signs, or a worked example if there is no text.
    static Words candidatesIn(const std::string& text);

private:
    void present(const Answer<Rescoring>& rescoring, const Run& run, double weight);

    QSlider* slider_ = makeSlider("Weight of the language model", 0, 50, [this](int step) {
        Q_EMIT chosen({{"weight", step / 50.0}});
    });
    QLabel* weightValue_ = makeLabel({}, "caption");
    TableFigure* ranking_ = new TableFigure(-1);
    CurvePlot* errors_ = new CurvePlot;
    QueryCard* rankingCard_ = new QueryCard("Ranking", ranking_);
    Card* errorsCard_ = new Card("Word error rate", errors_);
};

}  // namespace lexiscope
