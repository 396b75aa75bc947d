#include "views/plots/signed_bars.h"

#include <QKeyEvent>
#include <QPainter>
#include <QtMath>
#include <cmath>
#include <span>

#include "views/theme/theme.h"

namespace lexiscope {

void SignedBars::setBars(std::vector<Bar> bars, int decimals, std::optional<int> current) {
    bars_ = std::move(bars);
    decimals_ = decimals;
    current_ = current;
    setFocusPolicy(current ? Qt::StrongFocus : Qt::NoFocus);
    QStringList spoken;
    for (const Bar& bar : bars_) spoken << bar.name + ' ' + numberOf(bar);
    setAccessibleDescription(spoken.mid(0, 30).join(", "));
    update();
}

QString SignedBars::numberOf(const Bar& bar) const {
    if (std::isnan(bar.value)) return "undefined";
    const QString size = std::isinf(bar.value) ? "∞" : QString::number(std::abs(bar.value), 'f', decimals_);
    return bar.value < 0 && size.toDouble() + (std::isinf(bar.value) ? 1 : 0) > 0 ? u'−' + size : size;
}

void SignedBars::arrange(QSize size) {
    const Theme& look = theme();
    const int top = heading_.isEmpty() ? 0 : qCeil(look.lineHeight(12)) + look.dp(6);
    size.rheight() -= top;
    const auto count = static_cast<int>(bars_.size());
    const int fitting = std::max(1, static_cast<int>(size.height() / (look.lineHeight(12) + look.dp(3))));
    const int columns =
        std::clamp((count + fitting - 1) / fitting, 1, std::clamp(size.width() / look.dp(200), 1, mostColumns_));
    const int lines = std::min(fitting, (count + columns - 1) / columns);
    const double gap = look.dp(16);
    const QSizeF row((size.width() + gap) / columns - gap, std::min<double>(look.dp(30), 1.0 * size.height() / lines));
    rows_.clear();
    for (int i = 0; i < std::min(count, lines * columns); ++i) {
        const int column = i / lines;
        rows_.emplace_back(QPointF(column * (row.width() + gap), top + i % lines * row.height()), row);
    }
}

void SignedBars::paintFigure(QPainter& painter, QSize size) {
    if (bars_.empty()) return;
    const Theme& look = theme();
    arrange(size);
    if (!heading_.isEmpty())
        drawLine(painter, QRectF(look.dp(4), 0, size.width() - look.dp(4), rows_.front().top()), heading_,
                 look.font(12, QFont::DemiBold), look.text);
    if (rows_.size() < bars_.size()) {
        drawLine(painter, rows_.back(), QString("and %1 more").arg(bars_.size() - rows_.size() + 1), look.font(12),
                 look.muted);
        rows_.pop_back();
    }
    double names = 0;
    double numbers = 0;
    double low = 0;
    double high = 0;
    for (const Bar& bar : std::span(bars_).first(rows_.size())) {
        names = std::max(names, look.textWidth(bar.name, 12) + look.dp(14));
        numbers = std::max(numbers, look.textWidth(numberOf(bar), 12) + look.dp(12));
        low = std::min(low, std::isfinite(bar.value) ? bar.value : bar.value < 0 ? -1 : 0);
        high = std::max(high, std::isfinite(bar.value) ? bar.value : bar.value > 0 ? 1 : 0);
    }
    for (size_t i = 0; i < rows_.size(); ++i) {
        const QRectF row = rows_[i];
        const Bar& bar = bars_[i];
        const QRectF track =
            row.adjusted(std::min(names, 0.55 * row.width()), 0.2 * row.height(), -numbers, -0.2 * row.height());
        const auto xOf = [&](double value) {
            return track.left() +
                   (high > low ? track.width() * (std::clamp(value, low, high) - low) / (high - low) : 0);
        };
        painter.setPen(Qt::NoPen);
        painter.setBrush(look.soft);
        if (current_ == static_cast<int>(i)) painter.drawRoundedRect(row, 4, 4);
        drawLine(painter, {row.left() + look.dp(4), row.top(), track.left() - row.left() - look.dp(10), row.height()},
                 bar.name, look.font(12), look.text);
        drawLine(painter, {track.right(), row.top(), numbers - look.dp(4), row.height()}, numberOf(bar), look.font(12),
                 look.text, Qt::AlignRight);
        if (!std::isnan(bar.value))
            painter.fillRect(QRectF(QPointF(xOf(0), track.top()), QPointF(xOf(bar.value), track.bottom())).normalized(),
                             bar.colour.isValid() ? bar.colour : look.heat(bar.value < 0 ? -0.7 : 0.7));
        painter.setPen(QPen(look.faint, 1));
        painter.drawLine(QPointF(xOf(0), row.top()), QPointF(xOf(0), row.bottom()));
    }
}

void SignedBars::mouseReleaseEvent(QMouseEvent* event) {
    for (int i = 0; current_ && i < std::ssize(rows_); ++i) {
        if (rows_[i].contains(event->position())) return Q_EMIT picked(i);
    }
}

void SignedBars::keyPressEvent(QKeyEvent* event) {
    const int step = arrowStep(*event).y();
    if (step == 0 || !current_ || rows_.empty()) return PaintedFigure::keyPressEvent(event);
    Q_EMIT picked(std::clamp(*current_ + step, 0, static_cast<int>(rows_.size()) - 1));
}

}  // namespace lexiscope
