#pragma once

#include <optional>
#include <vector>

#include "views/plots/figure.h"

namespace lexiscope {

struct BarColumn {
    struct Bar {
        std::string word;
        double value;
        QString detail;  ///< Shown small, where there is room.
        bool strong = false;
    };

    QString title;
    QString subtitle;
    int colour = 0;
    std::vector<Bar> bars;
    QString problem;  ///< Shown in place of the bars.
    QString footer;
};

/// Ranked lists side by side on one scale, with as many rows as fit. The arrow keys and Enter work as the mouse does.
class BarColumns : public PaintedFigure {
    Q_OBJECT

public:
    /// A cosine of 1 fills a bar. Probabilities are often tiny, so the largest one fills it.
    enum class Values { Cosines, Probabilities };
    explicit BarColumns(Values values = Values::Cosines);

    /// Gives each bar up to four lines, for lists of sentences.
    void wrapRows() { wraps_ = true; }
    void setColumns(std::vector<BarColumn> columns);
    const std::vector<BarColumn>& columns() const { return columns_; }
    void paintFigure(QPainter& painter, QSize size) override;
    QSize minimumSizeHint() const override;

Q_SIGNALS:
    void picked(const std::string& word, size_t column);

protected:
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    int linesPerBar() const;
    int rowPitch() const;
    // A cell is a column (x) and a row (y).
    QRectF boxOf(QPoint cell) const;
    int rowsShown(int column) const;
    std::optional<QPoint> cellAt(QPointF pixel) const;
    void paintBar(QPainter& painter, QPoint cell, double fullScale) const;

    Values values_;
    bool wraps_ = false;
    std::vector<BarColumn> columns_;
    std::optional<QPoint> current_;
};

}  // namespace lexiscope
