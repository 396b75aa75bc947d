#pragma once

#include "core/queries/words/counts.h"
#include "views/pages/panel.h"
#include "views/pages/query_card.h"
#include "views/plots/heat_map.h"
#include "views/widgets/worked_figure.h"

namespace lexiscope {

/// The cards that show a CountExcerpt, for a panel to lay out. They set its choices "row" and "column", and the slider
/// sets "window".
class CountCards {
public:
    explicit CountCards(Panel& panel);

    /// `source` names the text or the run. Returns the cell that is explained, as a column (x) and a row (y).
    QPoint present(const CountExcerpt& excerpt, const std::string& source, const Inquiry& inquiry);
    /// Returns the choices that present() reads.
    static Json lookOf(const Inquiry& inquiry) { return {inquiry.choice("row", -1), inquiry.choice("column", -1)}; }

private:
    HeatMap* countMap_ = new HeatMap(HeatMap::Outline::Cell);
    HeatMap* weightMap_ = new HeatMap(HeatMap::Outline::Cell);
    HeatMap* factorMap_ = new HeatMap;
    WorkedFigure* working_ = new WorkedFigure(1);
    QSlider* window_;
    QLabel* windowLabel_ = makeLabel({}, "field");

public:
    QueryCard* const counts = new QueryCard("Counts", countMap_, Task::Stale::Finish);  ///< It leads the others.
    Card* const weights = new Card("Weights", weightMap_);
    Card* const factors = new Card("SVD", factorMap_);
    Card* const cell = new Card("One cell", working_);
    QWidget* const windowSlider = wrapLayout(makeRow({windowLabel_, window_}, 8));
};

}  // namespace lexiscope
