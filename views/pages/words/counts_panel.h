#pragma once

#include <QSlider>

#include "core/queries/words/count_excerpt.h"
#include "views/pages/words/words_panel.h"
#include "views/plots/heat_map.h"
#include "views/widgets/table_figure.h"
#include "views/widgets/text_figures.h"

namespace lexiscope {

/// A counted run's table as counts, weights and SVD, with the arithmetic and the sentences of one cell.
class CountsPanel : public WordsPanel {
public:
    CountsPanel();
    void ask(const Inquiry& inquiry) override;
    std::vector<std::string> commands(const Inquiry& inquiry) const override;

private:
    void showExcerpt(const Run& run);
    void showCell();
    void searchFor(const Inquiry& inquiry);

    QSlider* window_ = new QSlider(Qt::Horizontal);
    QLabel* windowLabel_ = makeLabel({}, "caption");
    QWidget* windowRow_ = wrapLayout(makeRow({makeLabel("Window", "caption"), window_, windowLabel_}, 12));
    HeatMap* counts_ = new HeatMap(HeatMap::Outline::Cell);
    HeatMap* weights_ = new HeatMap(HeatMap::Outline::Cell);
    HeatMap* factors_ = new HeatMap;
    TableFigure* arithmetic_ = new TableFigure(1);
    ConcordanceFigure* sentences_ = new ConcordanceFigure;
    TableFigure* documents_ = new TableFigure(2);
    Card* countsCard_ = new Card("Counts", counts_, Task::Stale::Finish);
    Card* weightsCard_ = new Card("Weights", weights_);
    Card* factorsCard_ = new Card("SVD", factors_);
    Card* arithmeticCard_ = new Card("One cell", arithmetic_);
    Card* sentencesCard_ = new Card("Its sentences", sentences_);
    Card* documentsCard_ = new Card("Documents", documents_);
    std::shared_ptr<const CountExcerpt> excerpt_;  ///< Null while the next is on its way.
    std::optional<QPoint> chosenCell_;
    QPoint cell_;
    Json inputs_;
    int colour_ = 0;
};

}  // namespace lexiscope
