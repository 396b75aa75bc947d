#pragma once

#include "core/queries/words/step.h"
#include "views/pages/panel.h"
#include "views/pages/query_card.h"
#include "views/plots/equation_figure.h"
#include "views/plots/figure_row.h"
#include "views/plots/heat_map.h"
#include "views/widgets/card.h"
#include "views/widgets/table_figure.h"
#include "views/widgets/token_strip.h"

namespace lexiscope {

/// Shows one SGD update of skip-gram or CBOW, step by step.
class UpdatePanel : public Panel {
public:
    UpdatePanel();
    void ask(const Inquiry& inquiry) override;

private:
    void showSteps(const UpdateSteps& steps, int colour);
    void showVectors(const UpdateSteps& steps);

    TokenStrip* sentence_ = new TokenStrip;
    EquationFigure* objective_ = new EquationFigure(20);
    FigureRow* window_ = new FigureRow(QBoxLayout::TopToBottom);
    TableFigure* questions_ = new TableFigure(-1);
    std::array<HeatMap*, 3> vectors_{new HeatMap, new HeatMap, new HeatMap};
    QueryCard* sentenceCard_ = new QueryCard("1 · The window", window_, Task::Stale::Finish);
    Card* questionsCard_ = new Card("2 · Scores and errors", questions_);
    std::array<Card*, 3> vectorCards_{new Card("3 · Vectors before", vectors_[0]),
                                      new Card("4 · The step", vectors_[1]), new Card("5 · After", vectors_[2])};
    QPushButton* nextPair_ = makeButton("Next context word", "link", [this] {
        Q_EMIT chosen({{"pair", shown_.pair + 1}});
    });
    QPushButton* redraw_ = makeButton("Redraw negative samples", "link", [this] {
        Q_EMIT chosen({{"noise", shown_.seed + 1}});
    });
    UpdateSteps::Choice shown_;
};

}  // namespace lexiscope
