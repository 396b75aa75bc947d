#pragma once

#include <QBoxLayout>

#include "views/plots/figure.h"

namespace lexiscope {

/// Holds figures side by side or stacked, and exports the visible ones as one figure.
class FigureRow : public Figure {
public:
    explicit FigureRow(QBoxLayout::Direction direction = QBoxLayout::LeftToRight);
    void setDirection(QBoxLayout::Direction direction) { row_->setDirection(direction); }
    void add(Figure* figure, int stretch) { row_->addWidget(figure, stretch); }
    void paintFigure(QPainter& painter, QSize size) override;

private:
    QBoxLayout* row_;
};

}  // namespace lexiscope
