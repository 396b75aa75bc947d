#pragma once

#include <QKeyEvent>
#include <QMouseEvent>

#include "views/plots/figure.h"

namespace lexiscope {

/// Accuracies with their intervals, on an axis from 0 to 100% with a dashed line at chance. Each row has one for each
/// run, and can be picked by a click or the arrow keys.
class IntervalRows : public PaintedFigure {
    Q_OBJECT

public:
    struct Estimate {
        double value;
        double low;
        double high;
    };
    struct Series {
        QString name;
        int colour;
    };
    struct Row {
        QString name;
        std::vector<Estimate> estimates;  ///< One for each series.
    };

    IntervalRows() : PaintedFigure({300, 160}) { setFocusPolicy(Qt::StrongFocus); }

    void setRows(std::vector<Row> rows, std::vector<Series> series, int current);
    void paintFigure(QPainter& painter, QSize size) override;

Q_SIGNALS:
    void picked(int row);

protected:
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    /// Names the series in as many lines as they need, and returns the height of those.
    double paintLegend(QPainter& painter, double width) const;

    std::vector<Row> rows_;
    std::vector<Series> series_;
    double top_ = 0;
    int current_ = 0;
    int first_ = 0;  ///< The rows that were last drawn, which include the current one.
    int count_ = 0;
    double pitch_ = 1;
};

}  // namespace lexiscope
