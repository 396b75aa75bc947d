#include "views/plots/paired_bars.h"

#include <QPainter>

#include "views/theme/theme.h"

namespace lexiscope {

void PairedBars::setPairs(std::vector<Pair> pairs, int colour) {
    pairs_ = std::move(pairs);
    colour_ = colour;
    QStringList spoken;
    for (const Pair& pair : pairs_)
        spoken << visibleToken(pair.token) + ' ' + probabilityText(pair.before) + " to " + probabilityText(pair.after);
    setAccessibleDescription(spoken.join(", "));
    update();
}

void PairedBars::paintFigure(QPainter& painter, QSize size) {
    const Theme& look = theme();
    double fullScale = 1e-300;
    for (const Pair& pair : pairs_) fullScale = std::max({fullScale, pair.before, pair.after});
    const double pitch = std::min<double>(size.height() / std::max<double>(1, pairs_.size()), look.dp(32));
    double left = 0;
    for (const Pair& pair : pairs_)
        left = std::max(left, look.textWidth(visibleToken(pair.token), 13, QFont::DemiBold) + look.dp(10));
    left = std::min(left, size.width() / 3.0);
    const double room = size.width() - left - look.textWidth("0.000 → 0.000 ", 11);
    for (double top = 0; const Pair& pair : pairs_) {
        const QRectF row(0, std::exchange(top, top + pitch), size.width(), pitch);
        drawLine(painter, {0, row.top(), left - 6, pitch}, visibleToken(pair.token),
                 look.font(13, pair.strong ? QFont::DemiBold : QFont::Normal), look.text);
        drawLine(painter, row, probabilityText(pair.before) + " → " + probabilityText(pair.after), look.font(11),
                 look.muted, Qt::AlignRight);
        painter.setPen(Qt::NoPen);
        const double thick = 0.32 * pitch;
        painter.setBrush(look.runColour(colour_));
        painter.drawRoundedRect(QRectF(left, row.center().y() - thick - 0.5, room * pair.before / fullScale, thick), 2,
                                2);
        painter.setBrush(look.faint);
        painter.drawRoundedRect(QRectF(left, row.center().y() + 0.5, room * pair.after / fullScale, thick), 2, 2);
    }
}

}  // namespace lexiscope
