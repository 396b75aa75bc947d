#include "views/plots/thumbnail_grid.h"

#include <QKeyEvent>
#include <QPainter>
#include <QToolTip>
#include <QtMath>

#include "views/theme/theme.h"

namespace lexiscope {

ThumbnailGrid::ThumbnailGrid() : PaintedFigure({210, 150}) {
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::PointingHandCursor);
}

void ThumbnailGrid::setThumbnails(std::vector<Thumbnail> thumbnails, int columns, int group) {
    thumbnails_ = std::move(thumbnails);
    group_ = group;
    numbered_ = columns > 0;
    columns_ = std::max(columns, 1);
    first_ = end_ = 0;
    update();
}

void ThumbnailGrid::setCurrent(int index) {
    current_ = index;
    setAccessibleDescription(index >= 0 && index < std::ssize(thumbnails_) ? thumbnails_[index].name : QString());
    update();
}

void ThumbnailGrid::arrange(QSize size) {
    const Theme& look = theme();
    const int count = static_cast<int>(thumbnails_.size());
    if (numbered_) {
        origin_ = QPointF(look.dp(20), look.dp(group_ > 1 ? 19 : 15));
        const int rows = count / columns_;
        const double pitch = std::min(
            {(size.width() - origin_.x()) / columns_, (size.height() - origin_.y()) / rows, 1.0 * look.dp(130)});
        pitch_ = {pitch, pitch};
        side_ = pitch - std::clamp(pitch / 9, 2.0, 6.0);
        origin_.rx() += (size.width() - origin_.x() - pitch * columns_) / 2;
        end_ = count;
        return;
    }
    origin_ = {2, 2};
    columns_ = std::max(1, size.width() / look.dp(68));
    side_ = (size.width() - 2.0) / columns_ - look.dp(10);
    pitch_ = {side_ + look.dp(10), side_ + look.dp(22)};
    const int shown = columns_ * std::max(1, static_cast<int>(size.height() / pitch_.height()));
    end_ = std::min(count, first_ + shown);
}

QRectF ThumbnailGrid::boxOf(int index) const {
    const int row = (index - first_) / columns_;
    return {origin_ + QPointF(index % columns_ * pitch_.width(), row * pitch_.height()), QSizeF(side_, side_)};
}

std::optional<int> ThumbnailGrid::indexAt(QPointF point) const {
    for (int index = first_; index < end_; ++index) {
        if (boxOf(index).adjusted(-2, -2, 2, 2).contains(point)) return index;
    }
    return std::nullopt;
}

void ThumbnailGrid::paintNumbers(QPainter& painter) const {
    const Theme& look = theme();
    for (int column = 0; column < columns_; ++column) {
        const QRectF box(boxOf(column).center().x() - 15, 0, 30, look.dp(12));
        drawLine(painter, box, QString::number(column + 1), look.font(10), look.muted, Qt::AlignHCenter);
    }
    for (int column = 0; group_ > 1 && column + group_ <= columns_; column += group_) {
        const double top = origin_.y() - look.dp(5);
        painter.fillRect(QRectF(QPointF(boxOf(column).left() + 1, top),
                                QPointF(boxOf(column + group_ - 1).right() - 1, top + look.dp(2))),
                         look.muted);
    }
    // With many layers, only some rows have room for a number.
    const int every = qCeil(look.dp(12) / pitch_.height());
    for (int index = 0; index < end_; index += every * columns_) {
        const QRectF box(origin_.x() - 30 - look.dp(5), boxOf(index).top(), 30, side_);
        drawLine(painter, box, QString::number(index / columns_ + 1), look.font(10), look.muted, Qt::AlignRight);
    }
}

void ThumbnailGrid::paintFigure(QPainter& painter, QSize size) {
    if (thumbnails_.empty()) return;
    const Theme& look = theme();
    arrange(size);
    if (numbered_) paintNumbers(painter);
    painter.setBrush(Qt::NoBrush);
    for (int index = first_; index < end_; ++index) {
        const Thumbnail& each = thumbnails_[index];
        const QRectF box = boxOf(index);
        // Shrinking must blend cells, or a line one cell wide would come and go.
        painter.setRenderHint(QPainter::SmoothPixmapTransform, side_ * devicePixelRatioF() < each.heat.columnCount());
        painter.setOpacity(each.crossed ? 0.35 : 1);
        painter.drawImage(box, each.heat.image());
        painter.setOpacity(1);
        drawLine(painter, {box.left() - 4, box.bottom() + 2, side_ + 8, 1.0 * look.dp(14)}, each.label, look.font(10),
                 look.muted, Qt::AlignHCenter);
        painter.setPen(QPen(look.danger, 1.5));
        if (each.crossed)
            painter.drawLines({QLineF(box.topLeft(), box.bottomRight()), QLineF(box.bottomLeft(), box.topRight())});
        painter.setPen(QPen(look.mark, 1.5));
        if (index == current_) painter.drawRect(box.adjusted(-1, -1, 1, 1));
    }
}

bool ThumbnailGrid::event(QEvent* event) {
    if (event->type() == QEvent::Wheel && !numbered_) {
        const bool down = static_cast<QWheelEvent*>(event)->angleDelta().y() < 0;
        first_ = std::max(0, first_ + (!down ? -columns_ : end_ < std::ssize(thumbnails_) ? columns_ : 0));
        update();
        return true;
    }
    if (event->type() != QEvent::ToolTip) return PaintedFigure::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const auto index = indexAt(help->pos());
    QToolTip::showText(help->globalPos(), index ? thumbnails_[*index].name : QString(), this);
    return true;
}

void ThumbnailGrid::mouseReleaseEvent(QMouseEvent* event) {
    if (const auto index = indexAt(event->position())) Q_EMIT picked(*index);
}

void ThumbnailGrid::keyPressEvent(QKeyEvent* event) {
    const QPoint step = arrowStep(*event);
    const int next = current_ >= first_ && current_ < end_ ? current_ + step.x() + step.y() * columns_ : first_;
    if (step.isNull() || next < 0 || next >= std::ssize(thumbnails_)) return PaintedFigure::keyPressEvent(event);
    first_ += next >= end_ ? columns_ : next < first_ ? -columns_ : 0;
    Q_EMIT picked(next);
}

}  // namespace lexiscope
