#pragma once

#include "core/queries/words/count_ratios.h"
#include "views/pages/words/words_panel.h"
#include "views/plots/scatter_plot.h"
#include "views/widgets/table_figure.h"

namespace lexiscope {

/// GloVe's ratios of probabilities for two words, and its fit to their counts.
class RatiosPanel : public WordsPanel {
public:
    RatiosPanel();
    void ask(const Inquiry& inquiry) override;
    std::vector<std::string> commands(const Inquiry& inquiry) const override;

private:
    void showFit(const CountRatios& found, int colour);

    TableFigure* ratios_ = new TableFigure;
    ScatterPlot* fit_ = new ScatterPlot;
    Card* ratiosCard_ = new Card("Ratios of probabilities", ratios_, Task::Stale::Finish);
    Card* fitCard_ = new Card("Fitted against true counts", fit_);
    std::vector<std::string> shown_;  ///< The two words and the probes.
};

}  // namespace lexiscope
