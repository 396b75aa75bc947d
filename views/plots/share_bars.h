#pragma once

#include <optional>

#include "views/plots/figure.h"

namespace lexiscope {

struct ShareRow {
    QString name;
    std::vector<double> shares;   ///< The weight of each layer; they sum to 1.
    std::vector<double> spreads;  ///< Half the range of each weight over seeds, or empty.
    QString remark;               ///< Written after the bar.
    bool altered = false;         ///< The user has changed the weights.
};

/// Bars that are divided among a model's layers. Click a row to choose it, and drag a border to move it. The arrow keys
/// choose a row and a layer, and + and − change that layer's share.
class ShareBars : public PaintedFigure {
    Q_OBJECT

public:
    ShareBars();

    void setRows(std::vector<ShareRow> rows, QStringList layers, int current);
    /// Returns where a layer's segment of the bar ends, as last drawn.
    QPointF borderAt(int row, size_t layer) const;
    void paintFigure(QPainter& painter, QSize size) override;
    QSize minimumSizeHint() const override;

Q_SIGNALS:
    void picked(int row);
    void moved(int row, const std::vector<double>& shares);

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    QRectF barOf(int row) const;
    std::optional<int> rowAt(QPointF point) const;
    std::optional<size_t> borderNear(QPointF point) const;
    void paintRow(QPainter& painter, int row, double width) const;
    void paintLegend(QPainter& painter, const QRectF& box) const;

    std::vector<ShareRow> rows_;
    QStringList layers_;
    int current_ = 0;
    size_t layer_ = 0;  ///< The layer whose weight the keyboard changes.
    std::optional<size_t> held_;
    QRectF firstBar_;
    double pitch_ = 1;
};

}  // namespace lexiscope
