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
        const double margin = origin_.x();
        double pitch = 0;
        int banks = 1;
        for (int more = 1; more <= 3; ++more) {
            const double own =
                std::min({(size.width() / static_cast<double>(more) - margin) / columns_,
                          (size.height() - origin_.y()) / std::ceil(1.0 * rows / more), 1.0 * look.dp(130)});
            if (more > 1 && (own < 1.2 * pitch || pitch >= look.dp(24))) break;
            pitch = own;
            banks = more;
        }
        bankRows_ = (rows + banks - 1) / banks;
        bankPitch_ = margin + pitch * columns_;
        pitch_ = {pitch, pitch};
        side_ = pitch - std::clamp(pitch / 9, 2.0, 6.0);
        origin_.rx() += (size.width() - banks * bankPitch_) / 2;
        end_ = count;
        return;
    }
    origin_ = {2, 2};
    bankRows_ = count;
    columns_ = std::max(1, size.width() / look.dp(68));
    side_ = (size.width() - 2.0) / columns_ - look.dp(10);
    pitch_ = {side_ + look.dp(10), side_ + look.dp(22)};
    const int shown = columns_ * std::max(1, static_cast<int>(size.height() / pitch_.height()));
    end_ = std::min(count, first_ + shown);
}

QRectF ThumbnailGrid::boxOf(int index) const {
    const int row = (index - first_) / columns_;
    const int bank = row / bankRows_;
    return {origin_ + QPointF(bank * bankPitch_ + index % columns_ * pitch_.width(), row % bankRows_ * pitch_.height()),
            QSizeF(side_, side_)};
}

std::optional<int> ThumbnailGrid::indexAt(QPointF point) const {
    for (int index = first_; index < end_; ++index) {
        if (boxOf(index).adjusted(-2, -2, 2, 2).contains(point)) return index;
    }
    return std::nullopt;
}

void ThumbnailGrid::paintNumbers(QPainter& painter) const {
    const Theme& look = theme();
    for (int first = 0; first < end_; first += bankRows_ * columns_) {
        for (int column = 0; column < columns_; ++column) {
            const QRectF box(boxOf(first + column).center().x() - 15, 0, 30, look.dp(12));
            drawLine(painter, box, QString::number(column + 1), look.font(10), look.muted, Qt::AlignHCenter);
        }
        for (int index = first; group_ > 1 && index + group_ <= first + columns_; index += group_) {
            const double top = origin_.y() - look.dp(5);
            painter.fillRect(QRectF(QPointF(boxOf(index).left() + 1, top),
                                    QPointF(boxOf(index + group_ - 1).right() - 1, top + look.dp(2))),
                             look.muted);
        }
    }
    // With many layers, only some rows have room for a number.
    const int every = qCeil(look.dp(12) / pitch_.height());
    for (int index = 0; index < end_; index += every * columns_) {
        const QRectF box(boxOf(index).left() - 30 - look.dp(5), boxOf(index).top(), 30, side_);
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
