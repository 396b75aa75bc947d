#pragma once

#include <QPoint>

#include "core/queries/words/counts.h"
#include "views/pages/panel.h"
#include "views/pages/query_card.h"
#include "views/plots/heat_map.h"
#include "views/widgets/card.h"
#include "views/widgets/table_figure.h"
#include "views/widgets/text_figures.h"

namespace lexiscope {

/// Shows a count-based run's co-occurrence matrix as counts, weights and SVD factors, with the arithmetic and the
/// sentences behind one cell.
class CountsPanel : public Panel {
public:
    CountsPanel();
    void ask(const Inquiry& inquiry) override;

private:
    void showExcerpt(const CountExcerpt& excerpt, const Run& run);
    void showCell(const Answer<CountExcerpt>& excerpt, const Run& run, QPoint cell);
    void searchFor(const Inquiry& inquiry);

    QSlider* window_ = makeSlider("Window", 1, 10, [this](int window) { Q_EMIT chosen({{"window", window}}); });
    QLabel* windowLabel_ = makeLabel({}, "caption");
    QWidget* windowRow_ = wrapLayout(makeRow({makeLabel("Window", "caption"), window_, windowLabel_}, 12));
    HeatMap* counts_ = new HeatMap(HeatMap::Outline::Cell);
    HeatMap* weights_ = new HeatMap(HeatMap::Outline::Cell);
    HeatMap* factors_ = new HeatMap;
    TableFigure* arithmetic_ = new TableFigure(1);
    ConcordanceFigure* sentences_ = new ConcordanceFigure;
    TableFigure* documents_ = new TableFigure(2);
    QueryCard* countsCard_ = new QueryCard("Counts", counts_, Task::Stale::Finish);
    Card* weightsCard_ = new Card("Weights", weights_);
    Card* factorsCard_ = new Card("SVD", factors_);
    Card* arithmeticCard_ = new Card("One cell", arithmetic_);
    Card* sentencesCard_ = new Card("Its sentences", sentences_);
    QueryCard* documentsCard_ = new QueryCard("Documents", documents_);
};

}  // namespace lexiscope
