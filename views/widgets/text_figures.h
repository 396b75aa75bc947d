#pragma once

#include "core/text/concordance.h"
#include "core/text/task.h"
#include "views/plots/figure.h"
#include "views/plots/heat_map.h"

namespace lexiscope {

/// Shows a word in context, with its uses aligned on the word. If not all uses fit, it shows an even sample.
class ConcordanceFigure : public PaintedFigure {
public:
    ConcordanceFigure();
    void setUses(Concordance uses, int colour);
    void paintFigure(QPainter& painter, QSize size) override;
    QSize minimumSizeHint() const override;

private:
    Concordance found_;
    int colour_ = 0;
};

/// Numbered lines of a text, as many as fit.
class LinesFigure : public PaintedFigure {
public:
    LinesFigure();

    /// `total` is the number of lines of the whole text, of which these are the first.
    void setLines(Words lines, size_t total);
    void paintFigure(QPainter& painter, QSize size) override;

private:
    Words lines_;
    size_t total_ = 0;
};

/// One row of a table as large numbers over their names.
class StatTiles : public PaintedFigure {
public:
    StatTiles();
    void setRow(Table row);
    void paintFigure(QPainter& painter, QSize size) override;

private:
    Table row_;
};

}  // namespace lexiscope
