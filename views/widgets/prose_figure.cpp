#include "views/widgets/prose_figure.h"

#include <QKeyEvent>
#include <QTextLayout>

#include "views/theme/theme.h"

namespace lexiscope {
namespace {

QStringList proseLines(const QString& text, const QFont& font, double width) {
    QTextOption option;
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    QStringList lines;
    for (const QString& paragraph : text.split('\n')) {
        QTextLayout layout(paragraph, font);
        layout.setTextOption(option);
        layout.beginLayout();
        for (QTextLine line = layout.createLine(); line.isValid(); line = layout.createLine()) {
            line.setLineWidth(width);
            lines << paragraph.mid(line.textStart(), line.textLength());
            while (lines.back().endsWith(' ')) lines.back().chop(1);
        }
    }
    return lines;
}

}  // namespace

ProseFigure::ProseFigure() : PaintedFigure({160, 66}) {
    setFocusPolicy(Qt::TabFocus);
}

void ProseFigure::setText(const QString& text, const QString& closing, int colour) {
    text_ = QString(text).replace('\t', "    ").remove('\r');
    closing_ = closing;
    colour_ = colour;
    first_ = 0;
    setAccessibleDescription(text + ' ' + closing);
    update();
}

void ProseFigure::paintFigure(QPainter& painter, QSize size) {
    const Theme& look = theme();
    const QFont font = look.font(14);
    const double pitch = look.dp(22);
    const double width = size.width() - look.dp(8);
    QStringList lines = proseLines(text_, font, width - look.dp(2));
    const double tileWidth = std::min(width, QFontMetricsF(look.font(13)).horizontalAdvance(closing_) + look.dp(14));
    double tileLeft = lines.back().isEmpty() ? 0 : QFontMetricsF(font).horizontalAdvance(lines.back()) + look.dp(6);
    if (!closing_.isEmpty() && tileLeft + tileWidth > width) {
        lines << QString();
        tileLeft = 0;
    }
    const int total = static_cast<int>(lines.size());
    const int shown = std::min(total, static_cast<int>(size.height() / pitch));
    hidden_ = total - shown;
    const int first = std::min(static_cast<int>(first_), hidden_);
    for (int i = 0; i < shown; ++i) drawLine(painter, {0, i * pitch, width, pitch}, lines[first + i], font, look.text);
    if (!closing_.isEmpty() && first == hidden_) {
        const QRectF tile(tileLeft, (shown - 1) * pitch, tileWidth, pitch);
        painter.setPen(Qt::NoPen);
        painter.setBrush(look.tint(look.runColour(colour_), look.dark ? 0.31 : 0.56));
        painter.drawRoundedRect(tile, 4, 4);
        drawLine(painter, tile, closing_, look.font(13), look.text, Qt::AlignHCenter);
    }
    if (hidden_ == 0 || painter.device() != this) return;
    const double step = static_cast<double>(size.height()) / total;
    painter.fillRect(QRectF(size.width() - 3, first * step, 3, shown * step), look.faint);
}

void ProseFigure::scrollBy(double lines) {
    first_ = std::clamp<double>(first_ + lines, 0, hidden_);
    update();
}

void ProseFigure::wheelEvent(QWheelEvent* event) {
    event->setAccepted(hidden_ > 0);
    scrollBy(-event->angleDelta().y() / 60.0);
}

void ProseFigure::keyPressEvent(QKeyEvent* event) {
    const int step = arrowStep(*event).y();
    step == 0 ? PaintedFigure::keyPressEvent(event) : scrollBy(step);
}

}  // namespace lexiscope
