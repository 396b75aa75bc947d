#pragma once

#include "core/queries/inside/heads.h"
#include "views/pages/inside/cause_panels.h"
#include "views/pages/session.h"
#include "views/plots/curve_plot.h"
#include "views/widgets/table_figure.h"

namespace lexiscope {

/// The head finder. The choice "score" is a kind of head or "syntax", which takes a "treebank" and a "relation". The
/// choices "marked-layer" and "marked-head" name the head that stands out in the plot over training.
class FinderPanel : public Panel {
public:
    explicit FinderPanel(Session& session);
    void ask(const Inquiry& inquiry) override;

private:
    void present(const Answer<HeadFinder>& found, const Inquiry& inquiry);
    void showHistory(const HeadFinder& found, size_t head, double baseline, int colour);

    Session& session_;
    HeatMap* map_ = new HeatMap(HeatMap::Outline::Cell);
    SignedBars* best_ = new SignedBars;
    CurvePlot* history_ = new CurvePlot;
    TableFigure* relations_ = new TableFigure;
    QueryCard* mapCard_ = new QueryCard("Head finder", map_);
    Card* bestCard_ = new Card("Best heads", best_);
    Card* historyCard_ = new Card("During training", history_);
    Card* relationsCard_ = new Card("Relations", relations_);
    Chips* score_ = new Chips("Kind of head",
                              {{"induction", "Induction"},
                               {"previous", "Previous token"},
                               {"duplicate", "Duplicate token"},
                               {"syntax", "Syntax"}},
                              setterOf("score"));
    QComboBox* treebank_ = makeCombo("Treebank", setterOf("treebank"));
    QPushButton* open_ =
        makeFileButton("Open a file…", "link", "Open a treebank in the CoNLL-U format", setterOf("treebank"));
    QHBoxLayout* cards_ = sharedRow({mapCard_, bestCard_, historyCard_, relationsCard_}, {6, 4, 7, 6});
    Words relationNames_;
};

}  // namespace lexiscope
