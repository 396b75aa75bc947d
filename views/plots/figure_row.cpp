#include "views/plots/figure_row.h"

#include <QPainter>

namespace lexiscope {

FigureRow::FigureRow(QBoxLayout::Direction direction) : row_(new QBoxLayout(direction, this)) {
    row_->setContentsMargins({});
    row_->setSpacing(14);
}

void FigureRow::add(Figure* figure, int stretch) {
    figures_.push_back(figure);
    row_->addWidget(figure, stretch);
}

void FigureRow::paintFigure(QPainter& painter, QSize /*size*/) {
    for (Figure* figure : figures_) {
        if (figure->isHidden()) continue;
        painter.save();
        painter.translate(figure->pos());
        figure->paintFigure(painter, figure->size());
        painter.restore();
    }
}

}  // namespace lexiscope
