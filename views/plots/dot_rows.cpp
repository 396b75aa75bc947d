#include "views/plots/dot_rows.h"

#include <QPainter>

#include <algorithm>
#include <cmath>

#include "views/theme/theme.h"

namespace lexiscope {

void DotRows::setDots(DotData dots) {
    dots_ = std::move(dots);
    QStringList spoken;
    for (const DotData::Row& row : dots_.rows) spoken << row.name + ' ' + dots_.format(row.value);
    setAccessibleDescription(spoken.join(", "));
    updateGeometry();
    update();
}

QSize DotRows::minimumSizeHint() const {
    return {theme().dp(240), theme().dp(20 + std::max(80.0, 12.0 * static_cast<double>(dots_.rows.size())))};
}

void DotRows::paintFigure(QPainter& painter, QSize size) {
    if (dots_.rows.empty()) return;
    const Theme& look = theme();
    double least = dots_.baseline;
    double most = dots_.baseline;
    for (const DotData::Row& row : dots_.rows) {
        least = std::fmin(least, std::fmin(row.value, row.control));
        most = std::fmax(most, std::fmax(row.value, row.control));
    }
    const double footer = look.dp(20);
    const double pitch =
        std::min<double>((size.height() - footer) / static_cast<double>(dots_.rows.size()), look.dp(46));
    const double bottom = pitch * static_cast<double>(dots_.rows.size());
    const double names = look.dp(76);
    const double label = look.dp(48);
    const auto xOf = [&](double value) {
        return names + label +
               (size.width() - names - 2 * label) * (most > least ? (value - least) / (most - least) : 0.5);
    };
    painter.setPen(QPen(look.faint, 1.5, Qt::DashLine));
    painter.drawLine(QPointF(xOf(dots_.baseline), 0), QPointF(xOf(dots_.baseline), bottom));
    const QString baseline = dots_.baselineName + ' ' + dots_.format(dots_.baseline);
    const double wide = QFontMetricsF(look.font(11)).horizontalAdvance(baseline);
    drawLine(
        painter,
        {std::clamp(xOf(dots_.baseline) - wide / 2, 0.0, std::max(0.0, size.width() - wide)), bottom, wide, footer},
        baseline, look.font(11), look.muted);

    const bool tight = pitch < look.dp(18);
    const double radius = tight ? look.dp(4) : look.dp(6);
    for (double y = pitch / 2; const DotData::Row& row : dots_.rows) {
        drawLine(painter, {0, y - pitch / 2, names - 4, pitch}, row.name, look.font(tight ? 10 : 13), look.text);
        painter.setPen(QPen(look.border, 1.5));
        painter.drawLine(QPointF(names, y), QPointF(size.width(), y));
        // Each number is written on the side away from the other dot.
        const auto dot = [&](double value, bool onRight, const QPen& pen, const QColor& fill, const QColor& ink) {
            const QFont font = look.font(tight ? 10 : 12);
            const double room = QFontMetricsF(font).horizontalAdvance(dots_.format(value)) + 6;
            const QRectF box(onRight ? xOf(value) + radius + 1 : xOf(value) - radius - 1 - room, y - radius - 1, room,
                             2 * radius + 2);
            painter.fillRect(box.adjusted(0, -2, 0, 2), look.surface);
            drawLine(painter, box, dots_.format(value), font, ink, Qt::AlignHCenter);
            painter.setPen(pen);
            painter.setBrush(fill);
            painter.drawEllipse(QPointF(xOf(value), y), radius, radius);
        };
        const bool ahead = std::isnan(row.control) || row.value >= row.control;
        if (!std::isnan(row.control)) dot(row.control, !ahead, QPen(look.muted, 1.2), look.surface, look.muted);
        dot(row.value, ahead, Qt::NoPen, row.colour, look.text);
        y += pitch;
    }
}

}  // namespace lexiscope
