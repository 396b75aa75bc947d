#include "views/widgets/token_strip.h"

#include <QKeyEvent>
#include <QPainter>

#include "core/base/strings.h"
#include "views/theme/theme.h"

namespace lexiscope {

TokenStrip::TokenStrip() {
    setFocusPolicy(Qt::TabFocus);
    table = [this] {
        Table tokens{{"Row", "Token"}};
        for (size_t i = 0; i < rows_.size(); ++i) {
            for (const TokenRow::Tile& tile : rows_[i].tiles) tokens.rows.push_back({Cell::integer(i + 1), tile.token});
        }
        return tokens;
    };
}

void TokenStrip::setRows(std::vector<TokenRow> rows, std::optional<Index> current) {
    rows_ = std::move(rows);
    revealing_ = current && current != current_;
    current_ = current;
    if (!current_) scroll_ = 0;
    QStringList spoken;
    for (const TokenRow& row : rows_) {
        for (const TokenRow::Tile& tile : row.tiles) spoken << visibleToken(tile.token) + ' ' + tile.detail;
    }
    setAccessibleDescription(spoken.join(", "));
    setCursor(current_ ? Qt::PointingHandCursor : Qt::ArrowCursor);
    update();
}

QSize TokenStrip::minimumSizeHint() const {
    return {200, theme().dp(2 * 28)};
}

QSize TokenStrip::exportSize() const {
    return {width(), used_ > 0 ? std::min(height(), static_cast<int>(zoom_ * used_) + 3) : height()};
}

void TokenStrip::paintTile(QPainter& painter, const QRectF& box, const TokenRow::Tile& tile, bool current) const {
    const Theme& look = theme();
    painter.setPen(current ? QPen(look.text, 1.5) : QPen(Qt::NoPen));
    painter.setBrush(tile.colour < 0
                         ? look.soft
                         : look.tint(look.runColour(tile.colour),
                                     0.04 + (look.dark ? 0.27 : 0.52) * std::clamp(tile.strength, 0.0, 1.0)));
    painter.drawRoundedRect(box.adjusted(1, 0, -1, 0), 4, 4);
    const QRectF inside = box.adjusted(look.dp(7), 0, -look.dp(7), 0);
    drawLine(painter, inside, visibleToken(tile.token), look.font(13), look.text);
    drawLine(painter, inside, tile.detail, look.font(10), look.text, Qt::AlignRight);
}

void TokenStrip::paintFigure(QPainter& painter, QSize size) {
    const Theme& look = theme();
    painter.scale(zoom_, zoom_);
    size /= zoom_;
    const double width = size.width() - look.dp(6);
    const auto fits = [&](const QRectF& box) { return box.top() >= 0 && box.bottom() <= size.height(); };
    boxes_.clear();
    double wanted = scroll_;
    QRectF box(0, 1 - scroll_, 0, look.dp(23));
    for (int y = 0; y < std::ssize(rows_); ++y) {
        const TokenRow& row = rows_[y];
        const double indent = row.bare ? 1 : row.heading.isEmpty() ? look.dp(22) : row.headingBeside ? look.dp(90) : 0;
        const QRectF heading(0, box.top(), indent > 0 ? indent : width, look.dp(indent > 0 ? 23 : 18));
        if (fits(heading.adjusted(0, 0, 0, indent > 0 ? 0 : look.dp(26))) && !row.bare)
            drawLine(painter, heading, row.heading.isEmpty() ? QString::number(y + 1) : row.heading,
                     look.font(indent > 0 ? 11 : 12), look.muted);
        box.moveTo(indent, indent > 0 ? box.top() : heading.bottom() + look.dp(3));
        for (int x = 0; x < std::ssize(row.tiles); ++x) {
            const TokenRow::Tile& tile = row.tiles[x];
            const double detail =
                tile.detail.isEmpty() ? 0 : QFontMetricsF(look.font(10)).horizontalAdvance(tile.detail) + look.dp(5);
            box.setWidth(std::min(
                width - indent,
                QFontMetricsF(look.font(13)).horizontalAdvance(visibleToken(tile.token)) + detail + look.dp(14)));
            if (box.right() > width) box.moveTo(indent, box.bottom() + look.dp(4));
            if (fits(box)) {
                paintTile(painter, box, tile, current_ == Index(x, y));
                boxes_.emplace_back(box, Index(x, y));
            }
            if (current_ == Index(x, y) && std::exchange(revealing_, false) && !fits(box))
                wanted = scroll_ + box.top() - 1;
            box.moveLeft(box.right() + look.dp(2));
        }
        box.moveTop(box.bottom() + look.dp(9));
    }
    used_ = box.top() - look.dp(8) + scroll_;
    hidden_ = std::max(0.0, used_ - size.height());
    if (scroll_ > hidden_ || wanted != scroll_) scrollBy(wanted - scroll_);
    if (hidden_ == 0 || painter.device() != this) return;
    const double shrink = size.height() / (size.height() + hidden_);
    painter.fillRect(QRectF(size.width() - 3, scroll_ * shrink, 3, size.height() * shrink), look.faint);
}

void TokenStrip::scrollBy(double pixels) {
    scroll_ = std::clamp(scroll_ + pixels, 0.0, hidden_);
    update();
}

void TokenStrip::wheelEvent(QWheelEvent* event) {
    event->setAccepted(hidden_ > 0);
    scrollBy(-event->angleDelta().y() / 120.0 * theme().dp(27));
}

void TokenStrip::mouseReleaseEvent(QMouseEvent* event) {
    const auto hit =
        std::ranges::find_if(boxes_, [&](const auto& each) { return each.first.contains(event->position() / zoom_); });
    if (current_ && hit != boxes_.end()) Q_EMIT picked(hit->second.y(), hit->second.x());
}

void TokenStrip::keyPressEvent(QKeyEvent* event) {
    const QPoint step = arrowStep(*event);
    if (event->key() == Qt::Key_PageDown || event->key() == Qt::Key_PageUp)
        return scrollBy(height() * (event->key() == Qt::Key_PageUp ? -0.8 : 0.8));
    if (step.isNull()) return PaintedFigure::keyPressEvent(event);
    if (!current_) return scrollBy(step.y() * theme().dp(27));
    const int row = std::clamp(current_->y() + step.y(), 0, static_cast<int>(rows_.size()) - 1);
    Q_EMIT picked(row, std::max(0, std::min(current_->x() + step.x(), static_cast<int>(rows_[row].tiles.size()) - 1)));
}

}  // namespace lexiscope
