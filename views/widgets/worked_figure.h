#pragma once

#include "views/plots/curve_plot.h"
#include "views/plots/equation_figure.h"
#include "views/plots/figure_row.h"
#include "views/widgets/table_figure.h"

namespace lexiscope {

/// An equation with its numbers, and a table of where they come from. Either may be absent.
class WorkedFigure : public FigureRow {
public:
    /// `wideColumn` is as for TableFigure.
    explicit WorkedFigure(int wideColumn = 0);

    /// The table is always what is exported as data, and is drawn only with `showsSteps` or without an equation.
    void setWorking(const Equation& equation, const Table& steps, bool showsSteps = true);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void arrange();

    EquationFigure* equation_ = new EquationFigure;
    TableFigure* steps_;
    bool showsSteps_ = true;
};

}  // namespace lexiscope
