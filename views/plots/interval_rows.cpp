#include "views/plots/interval_rows.h"

#include <QKeyEvent>
#include <QPainter>
#include <QtMath>

#include "views/theme/theme.h"

namespace lexiscope {

void IntervalRows::setRows(std::vector<Row> rows, std::vector<Series> series, int current) {
    series_ = std::move(series);
    rows_ = std::move(rows);
    current_ = current;
    QStringList spoken;
    for (const Row& row : rows_) {
        spoken << row.name;
        for (const Estimate& each : row.estimates) spoken.back() += QString(" %1%").arg(100 * each.value, 0, 'f', 1);
    }
    setAccessibleDescription(spoken.join(", "));
    update();
}

double IntervalRows::paintLegend(QPainter& painter, double width) const {
    const Theme& look = theme();
    QRectF box(0, 0, 0, look.lineHeight(12) + look.dp(4));
    for (const auto& [name, colour] : series_) {
        box.setWidth(std::min(width, look.textWidth(name, 12) + look.dp(30)));
        if (box.right() > width) box.moveTo(0, box.bottom());
        painter.setPen(Qt::NoPen);
        painter.setBrush(look.runColour(colour));
        painter.drawEllipse(QPointF(box.left() + look.dp(10), box.center().y()), look.dp(4), look.dp(4));
        drawLine(painter, box.adjusted(look.dp(20), 0, 0, 0), name, look.font(12), look.text);
        box.moveLeft(box.right());
    }
    return box.bottom() + look.dp(2);
}

void IntervalRows::paintFigure(QPainter& painter, QSize size) {
    if (rows_.empty()) return;
    const Theme& look = theme();
    top_ = paintLegend(painter, size.width());
    size.rheight() -= qCeil(top_);
    painter.save();
    painter.translate(0, top_);
    const double footer = look.lineHeight(11) + look.dp(4);
    const auto total = static_cast<int>(rows_.size());
    count_ = std::clamp(static_cast<int>((size.height() - footer) / look.lineHeight(12)), 1, total);
    first_ = std::clamp(current_ - count_ / 2, 0, total - count_);
    pitch_ = std::min<double>(look.dp(56), (size.height() - footer) / count_);
    double names = 0;
    for (const Row& row : rows_) names = std::max(names, look.textWidth(row.name, 12, QFont::DemiBold) + look.dp(18));
    names = std::min(names, 0.5 * size.width());
    const double tick = look.textWidth("100%", 11);
    const auto xOf = [&](double share) { return names + share * (size.width() - names - tick / 2 - 2); };
    const double bottom = pitch_ * count_;

    painter.setPen(Qt::NoPen);
    painter.setBrush(look.soft);
    painter.drawRoundedRect(QRectF(0, (current_ - first_) * pitch_, size.width(), pitch_), 4, 4);
    for (int percent = 0; percent <= 100; percent += xOf(0.25) - xOf(0) > 1.2 * tick ? 25 : 50) {
        const double x = xOf(percent / 100.0);
        painter.setPen(percent == 50 ? QPen(look.muted, 1.2, Qt::DashLine) : QPen(look.border, 1));
        painter.drawLine(QPointF(x, 0), QPointF(x, bottom));
        drawLine(painter, {x - tick / 2, bottom, tick, footer}, QString("%1%").arg(percent), look.font(11), look.muted,
                 Qt::AlignHCenter);
    }
    if (count_ < total)
        drawLine(painter, {0, bottom, names - tick, footer}, QString("%1 of %2 rows").arg(count_).arg(total),
                 look.font(11), look.muted);
    for (int i = 0; i < count_; ++i) {
        const Row& row = rows_[first_ + i];
        drawLine(painter, {1.0 * look.dp(6), i * pitch_, names - look.dp(14), pitch_}, row.name,
                 look.font(12, first_ + i == 0 ? QFont::DemiBold : QFont::Normal), look.text);
        painter.setPen(QPen(look.border, 1));
        painter.drawLine(QPointF(0, (i + 1) * pitch_), QPointF(xOf(1), (i + 1) * pitch_));
        const double step = pitch_ / (static_cast<double>(row.estimates.size()) + 1);
        const double radius = std::clamp<double>(0.55 * step, look.dp(2), look.dp(4));
        for (size_t run = 0; run < row.estimates.size(); ++run) {
            const auto [value, low, high] = row.estimates[run];
            const double y = i * pitch_ + step * static_cast<double>(run + 1);
            painter.setBrush(look.runColour(series_[run].colour));
            painter.setPen(QPen(painter.brush(), 1.5));
            painter.drawLine(QPointF(xOf(low), y), QPointF(xOf(high), y));
            painter.drawEllipse(QPointF(xOf(value), y), radius, radius);
        }
    }
    painter.restore();
}

void IntervalRows::mouseReleaseEvent(QMouseEvent* event) {
    if (const auto row = qFloor((event->position().y() - top_) / pitch_); row >= 0 && row < count_)
        Q_EMIT picked(first_ + row);
}

void IntervalRows::keyPressEvent(QKeyEvent* event) {
    const int step = arrowStep(*event).y();
    if (step == 0 || rows_.empty()) return PaintedFigure::keyPressEvent(event);
    Q_EMIT picked(std::clamp(current_ + step, 0, static_cast<int>(rows_.size()) - 1));
}

}  // namespace lexiscope
