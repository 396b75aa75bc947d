#include "views/plots/bar_columns.h"

#include <QKeyEvent>
#include <QPainter>
#include <QTextDocument>
#include <QTextLayout>
#include <QTextLine>
#include <QtMath>
#include <span>

#include "views/theme/theme.h"

namespace lexiscope {
namespace {

constexpr int headerHeight = 42;
constexpr int footerHeight = 20;
constexpr int barPitch = 31;
constexpr int linePitch = 18;

/// Draws a text in the middle of the box on at most `most` lines, of which the last may be shortened.
void drawWrapped(QPainter& painter, const QRectF& box, const QString& text, int most) {
    const Theme& look = theme();
    QStringList lines;
    QTextLayout layout(text, look.font(13));
    layout.beginLayout();
    for (QTextLine line = layout.createLine(); line.isValid() && lines.size() < most; line = layout.createLine()) {
        line.setLineWidth(box.width() - 2);
        lines << text.mid(line.textStart(), lines.size() + 1 < most ? line.textLength() : -1).trimmed();
    }
    layout.endLayout();
    QRectF row(box.left(), 0, box.width(), look.dp(linePitch));
    row.moveTop(box.center().y() - row.height() * static_cast<double>(lines.size()) / 2);
    for (const QString& line : lines) {
        drawLine(painter, row, line, look.font(13), look.text);
        row.translate(0, row.height());
    }
}

}  // namespace

BarColumns::BarColumns(Values values) : values_(values) {
    setMouseTracking(true);
    setFocusPolicy(Qt::TabFocus);
}

void BarColumns::setColumns(std::vector<BarColumn> columns) {
    columns_ = std::move(columns);
    current_.reset();
    QStringList spoken;
    for (const BarColumn& column : columns_) {
        spoken << column.title << column.problem;
        for (const BarColumn::Bar& bar : column.bars) spoken << visibleToken(bar.word);
    }
    setAccessibleDescription(spoken.join(", "));
    updateGeometry();
    update();
}

QSize BarColumns::minimumSizeHint() const {
    return {theme().dp(130) * static_cast<int>(columns_.size()),
            theme().dp(headerHeight + 3 * barPitch + footerHeight)};
}

int BarColumns::linesPerBar() const {
    if (!wraps_ || columns_.empty()) return 1;
    // The first few bars matter most, so they decide. Wrapping at spaces wastes about a fifth of each line.
    size_t longest = 0;
    for (const BarColumn& column : columns_) {
        for (const BarColumn::Bar& bar : std::span(column.bars).first(std::min<size_t>(3, column.bars.size())))
            longest = std::max(longest, bar.word.size());
    }
    const double room = std::max(1.0, width() / static_cast<double>(columns_.size()) - theme().dp(75));
    return std::clamp(qCeil(0.6 * theme().textSize(13) * static_cast<double>(longest) / room), 2, 4);
}

int BarColumns::rowPitch() const {
    return barPitch + (linesPerBar() - 1) * linePitch;
}

QRectF BarColumns::boxOf(QPoint cell) const {
    const double gap = theme().dp(20);
    const double pitch = (width() + gap) / static_cast<double>(columns_.size());
    return {cell.x() * pitch, 1.0 * theme().dp(headerHeight + cell.y() * rowPitch()), pitch - gap,
            1.0 * theme().dp(rowPitch() - 5)};
}

int BarColumns::rowsShown(int column) const {
    const bool footers = std::ranges::any_of(columns_, [](const BarColumn& each) { return !each.footer.isEmpty(); });
    const int room = (height() - theme().dp(headerHeight - 5 + (footers ? footerHeight : 0))) / theme().dp(rowPitch());
    return std::min(room, static_cast<int>(columns_[column].bars.size()));
}

void BarColumns::paintFigure(QPainter& painter, QSize size) {
    const Theme& look = theme();
    double fullScale = values_ == Values::Cosines ? 1 : 1e-300;
    for (const BarColumn& column : columns_) {
        if (!column.bars.empty()) fullScale = std::max(fullScale, column.bars.front().value);
    }
    for (int x = 0; x < std::ssize(columns_); ++x) {
        const BarColumn& column = columns_[x];
        const QRectF first = boxOf({x, 0});
        const QRectF title(first.left() + look.dp(16), 0, first.width() - look.dp(16), look.dp(18));
        painter.setPen(Qt::NoPen);
        painter.setBrush(look.runColour(column.colour));
        painter.drawEllipse(QPointF(first.left() + look.dp(5), title.center().y()), look.dp(5), look.dp(5));
        drawLine(painter, title, column.title, look.font(13, QFont::DemiBold), look.text, Qt::AlignLeft,
                 Qt::ElideMiddle);
        drawLine(painter, title.translated(0, look.dp(17)), column.subtitle, look.font(11), look.muted);
        for (int y = 0; y < rowsShown(x); ++y) paintBar(painter, {x, y}, fullScale);

        const QRectF footer(first.left(), boxOf({x, rowsShown(x)}).top() - look.dp(2), first.width(),
                            look.dp(footerHeight - 3));
        drawLine(painter, footer, column.footer, look.font(12, QFont::DemiBold), look.text);
        painter.setFont(look.font(13));
        painter.setPen(look.danger);
        painter.drawText(QRectF(first.topLeft(), QPointF(first.right(), size.height())), Qt::TextWordWrap,
                         column.problem);
    }
}

void BarColumns::paintBar(QPainter& painter, QPoint cell, double fullScale) const {
    const Theme& look = theme();
    const BarColumn::Bar& bar = columns_[cell.x()].bars[cell.y()];
    const QRectF row = boxOf(cell);
    const QRectF track =
        row.adjusted(0, 0, -look.textWidth(values_ == Values::Cosines ? "−0.00" : "0.000", 12) - look.dp(8), 0);
    painter.setPen(Qt::NoPen);
    painter.setBrush(look.window);
    painter.drawRoundedRect(track, 4, 4);
    painter.setBrush(look.tint(look.runColour(columns_[cell.x()].colour), current_ == cell ? 0.34 : 0.2));
    painter.drawRoundedRect(
        QRectF(track.topLeft(), QSizeF(track.width() * std::max(0.0, bar.value) / fullScale, track.height())), 4, 4);

    const QRectF inside = track.adjusted(look.dp(8), 0, -look.dp(8), 0);
    const QFont font = look.font(14, bar.strong || current_ == cell ? QFont::DemiBold : QFont::Normal);
    const QString word = visibleToken(bar.word);
    wraps_ ? drawWrapped(painter, inside, word, linesPerBar()) : drawLine(painter, inside, word, font, look.text);
    if (QFontMetricsF(font).horizontalAdvance(word + "  ") +
            QFontMetricsF(look.font(11)).horizontalAdvance(bar.detail) <
        inside.width()) {
        drawLine(painter, inside, bar.detail, look.font(11), look.muted, Qt::AlignRight);
    }
    drawLine(painter, row, values_ == Values::Cosines ? QString::number(bar.value, 'f', 2) : probabilityText(bar.value),
             look.font(12), look.muted, Qt::AlignRight);
}

std::optional<QPoint> BarColumns::cellAt(QPointF pixel) const {
    for (int x = 0; x < std::ssize(columns_); ++x) {
        for (int y = 0; y < rowsShown(x); ++y) {
            if (boxOf({x, y}).contains(pixel)) return QPoint(x, y);
        }
    }
    return std::nullopt;
}

void BarColumns::mouseMoveEvent(QMouseEvent* event) {
    current_ = cellAt(event->position());
    if (wraps_)
        setToolTip(current_ ? Qt::convertFromPlainText(visibleToken(columns_[current_->x()].bars[current_->y()].word),
                                                       Qt::WhiteSpaceNormal)
                            : "");
    setCursor(current_ ? Qt::PointingHandCursor : Qt::ArrowCursor);
    update();
}

void BarColumns::mouseReleaseEvent(QMouseEvent* event) {
    if (const auto cell = cellAt(event->position()))
        Q_EMIT picked(std::string(columns_[cell->x()].bars[cell->y()].word), cell->x());
}

void BarColumns::leaveEvent(QEvent* /*event*/) {
    current_.reset();
    update();
}

void BarColumns::keyPressEvent(QKeyEvent* event) {
    const QPoint step = arrowStep(*event);
    const QPoint cell = current_.value_or(QPoint(0, -1)) + step;
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        if (current_) Q_EMIT picked(std::string(columns_[cell.x()].bars[cell.y()].word), cell.x());
        return;
    }
    if (step.isNull()) return PaintedFigure::keyPressEvent(event);
    if (cell.x() >= 0 && cell.x() < std::ssize(columns_) && cell.y() >= 0 && cell.y() < rowsShown(cell.x()))
        current_ = cell;
    update();
}

}  // namespace lexiscope
