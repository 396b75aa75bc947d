#pragma once

#include <QMouseEvent>
#include <optional>

#include "views/plots/figure.h"

namespace lexiscope {

/// A matrix in row-major order, with labels and the ends of its colour scale. A cell that has no value, such as a
/// masked one, holds NaN and is drawn grey and hatched.
struct HeatData {
    QStringList rows;
    QStringList columns;  ///< May be empty if the columns have no names.
    std::vector<float> values;
    double low = 0;  ///< If it is negative, the scale has two hues and is pale at zero.
    double high = 1;
    bool square = false;
    std::optional<int> decimals;  ///< If set, values are written with this many decimals in cells that have room.

    int columnCount() const { return rows.empty() ? 0 : static_cast<int>(values.size() / rows.size()); }
    float at(QPoint cell) const { return values[static_cast<size_t>(cell.y()) * columnCount() + cell.x()]; }
    /// Sets the scale to reach the value farthest from zero.
    void fitScale();
    /// Returns an image with one pixel for each value.
    QImage image() const;
    /// Returns an unlabelled copy no larger than `most`. Merged cells keep the value farthest from zero, so that thin
    /// lines survive.
    HeatData shrunk(QSize most) const;
};

/// Cells can be picked by a click or the arrow keys. Ctrl and the wheel, or + and −, zoom; the wheel and a drag pan.
class HeatMap : public PaintedFigure {
    Q_OBJECT

public:
    enum class Outline { Row, Column, Cell, None };

    /// `outline` says whether to outline the current cell, its row or its column.
    explicit HeatMap(Outline outline = Outline::None);
    void setData(HeatData data, std::optional<QPoint> current = std::nullopt);
    const HeatData& data() const { return data_; }
    std::optional<QPoint> currentCell() const { return current_; }
    /// Zooms in on the current cell, or out from it if `factor` is below 1.
    void zoomBy(double factor);
    /// Returns a cell's rectangle, as last drawn.
    QRectF boxOf(QPoint cell) const;
    void paintFigure(QPainter& painter, QSize size) override;
    QSize minimumSizeHint() const override { return {160, 90}; }

Q_SIGNALS:
    void picked(int row, int column);

protected:
    bool event(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    void arrange(QSize size);
    void chooseNumbers();
    QString numberAt(QPoint cell) const;
    /// Returns the cells that lie at least partly in the frame.
    QRect visibleCells() const;
    std::optional<QPoint> cellAt(QPointF point) const;
    void zoomAt(QPointF point, double factor);
    void paintCells(QPainter& painter) const;
    void paintNumbers(QPainter& painter) const;
    void paintLabels(QPainter& painter) const;
    void paintScale(QPainter& painter) const;

    Outline outline_;
    HeatData data_;
    QImage image_;
    std::optional<QPoint> current_;
    double zoom_ = 1;
    QPointF scroll_;
    QRectF frame_;  ///< The visible area of the cells, as last drawn.
    QSizeF cell_;
    int numberSize_ =
        0;  ///< The type in which numbers fit in the cells, where they take the place of the scale; else 0.
    bool shortNumbers_ = false;  ///< The numbers fit only without their leading zero.
    bool slanted_ = true;        ///< The columns' labels do not fit side by side.
    QPointF pressedAt_;
    QPointF scrollWhenPressed_;
};

}  // namespace lexiscope
