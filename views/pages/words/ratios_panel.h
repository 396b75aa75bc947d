#pragma once

#include "core/queries/words/ratios.h"
#include "views/pages/panel.h"
#include "views/pages/query_card.h"
#include "views/plots/scatter_plot.h"
#include "views/widgets/card.h"
#include "views/widgets/table_figure.h"

namespace lexiscope {

/// Shows GloVe's ratios of co-occurrence probabilities for two words, and its fit to their log counts.
class RatiosPanel : public Panel {
public:
    RatiosPanel();
    void ask(const Inquiry& inquiry) override;

private:
    void showFit(const CountRatios& found, int colour);

    TableFigure* ratios_ = new TableFigure;
    ScatterPlot* fit_ = new ScatterPlot;
    QueryCard* ratiosCard_ = new QueryCard("Ratios of probabilities", ratios_, Task::Stale::Finish);
    Card* fitCard_ = new Card("Fitted against true counts", fit_);
};

}  // namespace lexiscope
