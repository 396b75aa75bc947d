#pragma once

#include "views/plots/heat_map.h"

namespace lexiscope {

/// Draws the weights of a HeatData as lines from its rows to its columns. A click or an arrow key picks a row.
class LinkFigure : public PaintedFigure {
    Q_OBJECT

public:
    enum class Layout {
        Fan,    ///< Two lists, with the lines of the current row only.
        Lines,  ///< Two lists, with the lines of every row. Long lists scroll.
        Graph,  ///< A ring of tokens, with an arrow from each key to the queries that attend to it. Self-attention
                ///< only.
    };
    /// A graph leaves out weights below this fraction of the scale.
    static constexpr double faintestArrow = 0.1;

    LinkFigure();
    void setData(HeatData weights, int current, Layout layout);
    void paintFigure(QPainter& painter, QSize size) override;

Q_SIGNALS:
    void picked(int row);

protected:
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    double strength(int row, int column) const {
        return std::min(1.0, std::fmax(0.0F, data_.at({column, row})) / data_.high);
    }
    void paintLists(QPainter& painter, QSize size);
    void paintGraph(QPainter& painter, QSize size);

    HeatData data_;
    int current_ = 0;
    Layout layout_ = Layout::Lines;
    bool revealing_ = false;        ///< The current row is new, and must be scrolled to.
    int first_ = 0;                 ///< The first row that is on screen.
    std::vector<QPointF> anchors_;  ///< The points of the rows from `first_` on, as last drawn.
};

}  // namespace lexiscope
