#pragma once

#include "core/queries/sentences/sts.h"
#include "views/pages/background_action.h"
#include "views/pages/panel.h"
#include "views/pages/query_card.h"
#include "views/plots/scatter_plot.h"
#include "views/widgets/table_figure.h"

namespace lexiscope {

/// Several runs and TF-IDF on "sts-sample" pairs of the choice "sts-set", with IDF from "sts-idf". The pairs are
/// plotted and listed for the method in row "sts-method".
class StsPanel : public Panel {
public:
    explicit StsPanel(Session& session);
    void ask(const Inquiry& inquiry) override;

private:
    void download();
    void present(const Answer<TextualSimilarity>& found, const Inquiry& inquiry);
    void markPair(size_t pair);

    Session& session_;
    BackgroundAction* action_;
    QComboBox* set_ = makeCombo("Scored pairs", setterOf("sts-set"));
    QComboBox* sample_ = comboFor("sts-sample", "Pairs to score");
    QComboBox* idf_ = makeCombo("Source of IDF", setterOf("sts-idf"));
    QPushButton* download_ = makeButton("Download STS-B…", "link", [this] { download(); });
    TableFigure* scores_ = new TableFigure;
    ScatterPlot* plot_ = new ScatterPlot;
    TableFigure* pairs_ = new TableFigure(-1);
    QueryCard* scoresCard_ = new QueryCard("Sentence similarity", scores_);
    Card* plotCard_ = new Card("Cosine against score", plot_);
    Card* pairsCard_ = new Card("Largest disagreements", pairs_);
    ScatterData cloud_;
    std::vector<size_t> order_;  ///< The pair in each row of `pairs_`.
};

}  // namespace lexiscope
