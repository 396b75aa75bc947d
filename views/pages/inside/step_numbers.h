#pragma once

#include <QResizeEvent>

#include "core/queries/inside/trace.h"
#include "views/plots/figure_row.h"
#include "views/plots/heat_map.h"
#include "views/plots/signed_bars.h"
#include "views/widgets/table_figure.h"

namespace lexiscope {

/// One step of a forward pass: as much of its matrix as fits with the numbers written out, and the sum behind one of
/// them.
class StepNumbers : public FigureRow {
    Q_OBJECT

public:
    /// How many columns and rows are shown at most.
    static constexpr QSize window{8, 7};

    struct Choice {
        size_t step;
        size_t head;
        size_t row;
        size_t column;
        bool weights;  ///< Whether to show the step's weight matrix in place of its result.
    };

    StepNumbers();

    void showStep(Answer<PassTrace> answer, const Choice& choice);

Q_SIGNALS:
    void picked(size_t row, size_t column);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void showMatrix(const PassTrace& trace, const Choice& choice);

    HeatMap* matrix_ = new HeatMap(HeatMap::Outline::Cell);
    SignedBars* outputs_ = new SignedBars;
    TableFigure* working_ = new TableFigure(-1);
    QPoint origin_;  ///< The first column and row in view. It moves only when the chosen cell nears an edge.
    std::vector<WordId> leaders_;  ///< The output of each bar.
    Answer<PassTrace> trace_;
    Choice shown_{};
};

}  // namespace lexiscope
