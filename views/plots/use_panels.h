#pragma once

#include <optional>
#include <set>

#include "views/plots/figure.h"

namespace lexiscope {

struct UseData {
    struct Panel {
        QString title;
        QString footer;
        std::vector<QPointF> points;  ///< One for each item.
        QString remark;               ///< Written under the points, if they are all one.
    };

    struct Item {
        QString text;
        int group;       ///< An index into `groups`, or -1 for none.
        QString letter;  ///< Written on the item, which stands out from those that have none.
    };

    std::vector<Panel> panels;
    std::vector<Item> items;
    QStringList groups;
};

/// The same items on several small maps. Hover to read one, click to choose it, and drag or Ctrl-click to select more.
/// The left and right keys choose, and with Shift they select as they go.
class UsePanels : public PaintedFigure {
    Q_OBJECT

public:
    UsePanels();

    void setUses(UseData uses);
    void setSelection(std::set<int> selection, int current);
    /// Returns an item's location in a panel, as last drawn.
    QPointF pixelOf(size_t panel, size_t item) const { return pixels_.at(panel).at(item); }
    void paintFigure(QPainter& painter, QSize size) override;

Q_SIGNALS:
    void selected(const std::set<int>& selection, int current);

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    std::optional<int> itemAt(QPointF point) const;
    void paintPanel(QPainter& painter, size_t panel, const QRectF& box);
    void paintLegend(QPainter& painter, const QRectF& box) const;

    UseData uses_;
    std::set<int> selection_;
    int current_ = 0;
    std::optional<int> hovered_;
    QRectF band_;
    std::vector<std::vector<QPointF>> pixels_;
};

}  // namespace lexiscope
