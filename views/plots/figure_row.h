#pragma once

#include <QBoxLayout>

#include "views/plots/figure.h"

namespace lexiscope {

/// Figures side by side or one above another, which export as one. Those that are hidden are left out.
class FigureRow : public Figure {
public:
    explicit FigureRow(QBoxLayout::Direction direction = QBoxLayout::LeftToRight);
    void setDirection(QBoxLayout::Direction direction) { row_->setDirection(direction); }
    void add(Figure* figure, int stretch);
    void paintFigure(QPainter& painter, QSize size) override;

private:
    QBoxLayout* row_;
    std::vector<Figure*> figures_;
};

}  // namespace lexiscope
