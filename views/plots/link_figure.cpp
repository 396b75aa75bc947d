#include "views/plots/link_figure.h"

#include <QKeyEvent>
#include <QPainter>
#include <QPainterPath>

#include <cmath>
#include <numbers>

#include "views/theme/theme.h"

namespace lexiscope {
namespace {

QPen linkPen(QColor colour, double strength, double widest) {
    colour.setAlphaF(static_cast<float>(std::min(1.0, 0.08 + 1.1 * strength)));
    return {colour, 0.6 + widest * strength, Qt::SolidLine, Qt::RoundCap};
}

/// The arrow bends towards `middle`, so that it shows even between neighbours, and to its right, so that opposite
/// arrows stay apart.
void paintArrow(QPainter& painter, QPointF from, QPointF to, QPointF middle, const QPen& pen, double clearance) {
    const QPointF along = to - from;
    const QPointF bend = 0.28 * (from + to) + 0.44 * middle + 0.1 * QPointF(-along.y(), along.x());
    const QLineF back = QLineF(to, bend).unitVector();
    const QPointF step(back.dx(), back.dy());
    const double size = 4 + 1.3 * pen.widthF();
    const QPointF base = to + (clearance + size) * step;
    QPainterPath path(from);
    path.quadTo(bend, base);
    painter.strokePath(path, QPen(pen.color(), pen.widthF(), Qt::SolidLine, Qt::FlatCap));
    const QPointF wing = 0.45 * size * QPointF(-step.y(), step.x());
    painter.setPen(Qt::NoPen);
    painter.setBrush(pen.color());
    painter.drawPolygon(QPolygonF({to + clearance * step, base + wing, base - wing}));
}

}  // namespace

LinkFigure::LinkFigure() : PaintedFigure({170, 120}) {
    setFocusPolicy(Qt::StrongFocus);
}

void LinkFigure::setData(HeatData weights, int current, Layout layout) {
    data_ = std::move(weights);
    layout_ = layout;
    revealing_ = std::exchange(current_, current) != current;
    setAccessibleDescription(data_.rows.value(current));
    update();
}

void LinkFigure::paintFigure(QPainter& painter, QSize size) {
    anchors_.clear();
    if (data_.values.empty()) return;
    layout_ == Layout::Graph ? paintGraph(painter, size) : paintLists(painter, size);
}

void LinkFigure::paintLists(QPainter& painter, QSize size) {
    const Theme& look = theme();
    const int longest = static_cast<int>(std::max(data_.rows.size(), data_.columns.size()));
    const double pitch =
        std::clamp<double>(1.0 * size.height() / longest, look.lineHeight(longest > 40 ? 12 : 10), look.dp(44));
    const int shown = std::min(longest, static_cast<int>(size.height() / pitch + 0.01));
    if (std::exchange(revealing_, false) && (current_ < first_ || current_ >= first_ + shown))
        first_ = current_ - shown / 2;
    first_ = std::clamp(first_, 0, longest - shown);
    const double labels = std::min<double>(size.width() * 0.33, look.dp(110));
    const double span = std::min<double>(size.width() - 2 * labels, look.dp(300));
    const double left = (size.width() - span) / 2;
    const auto level = [&](int index) { return (size.height() - shown * pitch) / 2 + (index - first_ + 0.5) * pitch; };

    painter.save();
    painter.setClipRect(QRect({}, size));
    const auto paintLinks = [&](int row, const QColor& colour, double widest) {
        for (int column = 0; column < data_.columnCount(); ++column) {
            if (strength(row, column) < (longest > 40 ? 0.02 : 0.004)) continue;
            painter.setPen(linkPen(colour, strength(row, column), widest));
            painter.drawLine(QPointF(left, level(row)), QPointF(left + span, level(column)));
        }
    };
    for (int row = first_; row < std::min<qsizetype>(first_ + shown, data_.rows.size()); ++row) {
        anchors_.emplace_back(left, level(row));
        if (layout_ == Layout::Lines && row != current_) paintLinks(row, look.heat(0.8), look.dp(3));
    }
    paintLinks(current_, layout_ == Layout::Lines ? look.mark : look.heat(0.8), look.dp(5));
    painter.restore();

    const int font = pitch < look.lineHeight(12) ? 10 : 12;
    for (int index = first_; index < first_ + shown; ++index) {
        const bool marked = index == current_;
        drawLine(painter, {left - labels, level(index) - 10, labels - look.dp(7), 20}, data_.rows.value(index),
                 look.font(font, marked ? QFont::DemiBold : QFont::Normal), marked ? look.mark : look.text,
                 Qt::AlignRight);
        drawLine(painter, {left + span + look.dp(7), level(index) - 10, labels - look.dp(11), 20},
                 data_.columns.value(index), look.font(font), look.text);
    }
    const double unit = 1.0 * size.height() / longest;
    if (shown < longest) painter.fillRect(QRectF(size.width() - 3, first_ * unit, 3, shown * unit), look.faint);
}

void LinkFigure::paintGraph(QPainter& painter, QSize size) {
    const Theme& look = theme();
    first_ = 0;
    const int count = static_cast<int>(data_.rows.size());
    const double labels = look.dp(84);
    const double tall = size.height() / 2.0 - look.dp(25);
    const double wide = std::min(size.width() / 2.0 - labels, 1.7 * tall);
    const auto direction = [&](int node) {
        const double angle = 2 * std::numbers::pi * node / count;
        return QPointF(-std::cos(angle), -std::sin(angle));
    };
    for (int node = 0; node < count; ++node)
        anchors_.push_back(QRectF({}, size).center() + QPointF(wide * direction(node).x(), tall * direction(node).y()));

    const double radius = std::min<double>(look.dp(6), 1.2 * tall / count);
    for (int turn = 1; turn <= count; ++turn) {
        const int row = (current_ + turn) % count;  // the current row is drawn last, on top
        for (int column = 0; column < std::min(count, data_.columnCount()); ++column) {
            if (column == row || strength(row, column) < faintestArrow) continue;
            const QColor colour = row == current_ ? look.mark : look.heat(0.8);
            paintArrow(painter, anchors_[column], anchors_[row], QRectF({}, size).center(),
                       linkPen(colour, strength(row, column), look.dp(2)), radius + 2);
        }
    }
    std::vector<QRectF> taken;
    for (int turn = 0; turn < count; ++turn) {
        const int node = (current_ + turn) % count;
        painter.setPen(QPen(node == current_ ? look.mark : look.muted, 1));
        painter.setBrush(look.heat(node < data_.columnCount() ? strength(node, node) : 0));
        painter.drawEllipse(anchors_[node], radius, radius);

        const QFont font = look.font(12, node == current_ ? QFont::DemiBold : QFont::Normal);
        const QSizeF text(std::min(labels - look.dp(12), QFontMetricsF(font).horizontalAdvance(data_.rows[node])),
                          look.lineHeight(12));
        const QPointF out = direction(node);
        QRectF box({}, text);
        box.moveCenter(anchors_[node] + (radius + 4) * out +
                       QPointF(std::clamp(2 * out.x(), -1.0, 1.0) * text.width(), out.y() * text.height()) / 2);
        if (std::ranges::any_of(taken, [&](const QRectF& other) { return other.intersects(box); })) continue;
        taken.push_back(box.adjusted(-2, 0, 2, 0));
        drawLine(painter, box, data_.rows[node], font, node == current_ ? look.mark : look.text);
    }
}

void LinkFigure::mouseReleaseEvent(QMouseEvent* event) {
    const auto nearest = std::ranges::min_element(
        anchors_, {}, [&](QPointF anchor) { return QLineF(anchor, event->position()).length(); });
    if (nearest != anchors_.end()) Q_EMIT picked(first_ + static_cast<int>(nearest - anchors_.begin()));
}

void LinkFigure::keyPressEvent(QKeyEvent* event) {
    const QPoint step = arrowStep(*event);
    const int next = current_ + step.x() + step.y();
    if (step.isNull() || next < 0 || next >= data_.rows.size()) return PaintedFigure::keyPressEvent(event);
    Q_EMIT picked(next);
}

void LinkFigure::wheelEvent(QWheelEvent* event) {
    event->setAccepted(std::ssize(anchors_) < data_.rows.size());
    first_ -= event->angleDelta().y() / 40;
    update();
}

}  // namespace lexiscope
