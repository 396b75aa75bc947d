#include "views/plots/figure_row.h"

#include <QPainter>

namespace lexiscope {

FigureRow::FigureRow(QBoxLayout::Direction direction) : row_(new QBoxLayout(direction, this)) {
    row_->setContentsMargins({});
    row_->setSpacing(14);
}

void FigureRow::paintFigure(QPainter& painter, QSize /*size*/) {
    for (int i = 0; i < row_->count(); ++i) {
        auto* figure = static_cast<Figure*>(row_->itemAt(i)->widget());
        if (figure->isHidden()) continue;
        painter.save();
        painter.translate(figure->pos());
        figure->paintFigure(painter, figure->size());
        painter.restore();
    }
}

}  // namespace lexiscope
