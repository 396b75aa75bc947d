#pragma once

#include <QImage>
#include <optional>

#include "views/plots/figure.h"

namespace lexiscope {

/// Boxes joined by arrows from left to right. Each box stands one column after the last of its inputs.
class FlowGraph {
public:
    struct Node {
        QString title;
        std::vector<size_t> inputs;  ///< Earlier nodes of this graph.
        QString shortTitle;          ///< Stands in for the title if the graph would be too wide.
        QString detail;              ///< Written small, where there is room.
        QImage thumbnail;
        bool adds = false;      ///< Drawn as ⊕.
        bool onStream = false;  ///< Drawn on a thick line below the other nodes, as the residual stream is.
        bool loops = false;     ///< Has an arrow back to itself, as a recurrent state has.
    };

    std::vector<Node> nodes;
    std::optional<size_t> current;

    /// Lays the graph out in the area, with boxes up to `tallest` pixels high, and draws it.
    void paint(QPainter& painter, const QRectF& area, double tallest);
    /// Returns the number of boxes that stand above each other at most, counting the stream as one.
    int depth() const;
    // These two are about the graph as it was last drawn.
    QRectF boxOf(size_t node) const { return boxes_.at(node); }
    std::optional<size_t> nodeAt(QPointF point) const;

private:
    /// A range of heights, as shares of the room above the stream.
    struct Lane {
        double top = 1;
        double bottom = 0;
    };

    std::vector<size_t> columns() const;
    std::vector<Lane> lanes() const;
    void arrange(const QRectF& area, double tallest);
    QStringList linesOf(const Node& node, double height) const;
    void paintEdges(QPainter& painter) const;
    void paintNode(QPainter& painter, size_t index) const;

    std::vector<QRectF> boxes_;
    bool shortened_ = false;
    double gap_ = 0;
};

/// Draws a line that ends in an arrowhead which points right. It runs level until `bend` pixels before its end.
void drawFlowArrow(QPainter& painter, QPointF from, QPointF to, double bend);

}  // namespace lexiscope
