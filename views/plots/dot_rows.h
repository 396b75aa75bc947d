#pragma once

#include "views/plots/figure.h"

namespace lexiscope {

struct DotData {
    struct Row {
        QString name;
        QColor colour;
        double value;
        double control;  ///< The control's score, drawn hollow; NaN if there is none.
    };

    std::vector<Row> rows;
    double baseline = 0;
    QString baselineName;
    std::function<QString(double)> format;
};

/// Scores on one axis, each beside that of its control, and a dashed line at a baseline.
class DotRows : public PaintedFigure {
public:
    void setDots(DotData dots);
    void paintFigure(QPainter& painter, QSize size) override;
    QSize minimumSizeHint() const override;

private:
    DotData dots_;
};

}  // namespace lexiscope
