#include "views/plots/picture_row.h"

#include <QMouseEvent>
#include <QPainter>

#include "views/theme/theme.h"

namespace lexiscope {

PictureRow::PictureRow() {
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::CrossCursor);
}

void PictureRow::setPanels(std::vector<Panel> panels, QPoint marked) {
    panels_ = std::move(panels);
    marked_ = marked;
    update();
}

QRectF PictureRow::placeOf(size_t panel, QSize size) const {
    const double gap = theme().dp(12);
    const double title = theme().dp(24);
    const double pitch = (size.width() + gap) / static_cast<double>(panels_.size());
    QRectF place({},
                 QSizeF(panels_[panel].image.size()).scaled(pitch - gap, size.height() - title, Qt::KeepAspectRatio));
    place.moveCenter({pitch * (static_cast<double>(panel) + 0.5) - gap / 2, (size.height() + title) / 2});
    return place;
}

void PictureRow::paintFigure(QPainter& painter, QSize size) {
    for (size_t i = 0; i < panels_.size(); ++i) {
        const auto& [title, image, frame] = panels_[i];
        const QRectF place = placeOf(i, size);
        const double scale = place.width() / image.width();
        const double room = static_cast<double>(size.width()) / static_cast<double>(panels_.size());
        drawLine(painter, {place.center().x() - room / 2, place.top() - theme().dp(24), room, 1.0 * theme().dp(22)},
                 title, theme().font(12), theme().text, Qt::AlignHCenter);
        painter.save();
        painter.setRenderHint(QPainter::SmoothPixmapTransform, scale < 2);
        painter.drawImage(place, image);
        painter.setClipRect(place);
        QRectF square(0, 0, frame * scale + 2, frame * scale + 2);
        square.moveCenter(place.topLeft() + scale * (marked_ + QPointF(0.5, 0.5)));
        painter.setPen(QPen(theme().runColour(1), 1.5));
        if (frame > 0) painter.drawRect(square);
        painter.restore();
    }
}

void PictureRow::mousePressEvent(QMouseEvent* event) {
    for (size_t i = 0; i < panels_.size(); ++i) {
        const QRectF place = placeOf(i, size());
        const QPointF within = (event->position() - place.topLeft()) * panels_[i].image.width() / place.width();
        const QPoint pixel(qFloor(within.x()), qFloor(within.y()));
        if (panels_[i].image.valid(pixel)) Q_EMIT picked(pixel);
    }
}

void PictureRow::keyPressEvent(QKeyEvent* event) {
    const QPoint pixel = marked_ + arrowStep(*event) * (event->modifiers().testFlag(Qt::ShiftModifier) ? 8 : 1);
    if (pixel == marked_ || panels_.empty() || !panels_.front().image.valid(pixel))
        return PaintedFigure::keyPressEvent(event);
    Q_EMIT picked(pixel);
}

}  // namespace lexiscope
