#pragma once

#include "core/queries/knowledge/surprisal.h"
#include "views/pages/panel.h"
#include "views/pages/query_card.h"
#include "views/plots/curve_plot.h"
#include "views/widgets/table_figure.h"
#include "views/widgets/token_strip.h"

namespace lexiscope {

/// Each run's surprisal for the words of the text, or of the choice "file", and its fit to the choice "reading-times".
class SurprisalPanel : public Panel {
public:
    SurprisalPanel();
    void ask(const Inquiry& inquiry) override;

private:
    void showWords(const std::vector<Attempt<Surprisal>>& attempts);
    void showFits(const std::vector<Attempt<Surprisal>>& attempts);

    TokenStrip* words_ = new TokenStrip;
    CurvePlot* times_ = new CurvePlot;
    TableFigure* fits_ = new TableFigure;
    QueryCard* wordsCard_ = new QueryCard("Surprisal by word", words_);
    QueryCard* timesCard_ = new QueryCard("Reading times", times_);
    Card* fitsCard_ = new Card("Fit to reading times", fits_);
    QPushButton* close_ = makeButton("Close the file", "link", [this] { Q_EMIT chosen({{"file", nullptr}}); });
};

}  // namespace lexiscope
