#include "views/plots/use_panels.h"

#include <QKeyEvent>
#include <QPainter>
#include <QPolygonF>

#include <algorithm>

#include "views/theme/theme.h"

namespace lexiscope {
namespace {

constexpr int colouredGroups = 7;

QColor groupColour(int group) {
    return group < 0 || group >= colouredGroups ? theme().faint : theme().runColour(group);
}

QRectF boundsOf(const std::vector<QPointF>& points) {
    return QPolygonF(QList(points.begin(), points.end())).boundingRect();
}

}  // namespace

UsePanels::UsePanels() : PaintedFigure({360, 150}) {
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
}

void UsePanels::setUses(UseData uses) {
    uses_ = std::move(uses);
    hovered_.reset();
    pixels_.clear();
    update();
}

void UsePanels::setSelection(std::set<int> selection, int current) {
    selection_ = std::move(selection);
    current_ = current;
    setAccessibleDescription(current >= 0 && current < std::ssize(uses_.items) ? uses_.items[current].text : QString());
    update();
}

void UsePanels::paintPanel(QPainter& painter, size_t panel, const QRectF& box) {
    const Theme& look = theme();
    const auto& [title, footer, points, remark] = uses_.panels[panel];
    painter.setPen(Qt::NoPen);
    painter.setBrush(look.window);
    painter.drawRoundedRect(box, 8, 8);
    const QRectF inner = box.adjusted(look.dp(10), look.dp(6), -look.dp(10), -look.dp(6));
    const auto write = [&](const QString& text, const QFont& font, const QColor& colour, const QRectF& room,
                           int alignment) {
        QRectF used;
        painter.setFont(font);
        painter.setPen(colour);
        painter.drawText(room, alignment | Qt::TextWordWrap, text, &used);
        return used.height();
    };
    write(title, look.font(12, QFont::DemiBold), look.text, inner, Qt::AlignTop);
    write(footer, look.font(11), look.muted, inner, Qt::AlignBottom);
    // Every panel leaves room for the longest title and footer, so that their scales agree.
    double above = 0;
    double below = 0;
    for (const UseData::Panel& each : uses_.panels) {
        above = std::max(
            above,
            QFontMetricsF(look.font(12, QFont::DemiBold)).boundingRect(inner, Qt::TextWordWrap, each.title).height());
        below =
            std::max(below, QFontMetricsF(look.font(11)).boundingRect(inner, Qt::TextWordWrap, each.footer).height());
    }
    const QRectF area = inner.adjusted(look.dp(8), above + look.dp(12), -look.dp(8), -below - look.dp(12));
    write(remark, look.font(13), look.text, area.adjusted(0, area.height() / 2 + look.dp(16), 0, look.dp(12)),
          Qt::AlignHCenter);
    std::vector<QRectF> lettered;
    const QRectF bounds = boundsOf(points);
    // All panels share one scale, so that a layer whose embeddings are close together shows a tight cluster.
    QSizeF extent(1e-9, 1e-9);
    for (const UseData::Panel& each : uses_.panels) extent = extent.expandedTo(boundsOf(each.points).size());
    const double scale = std::max(0.0, std::min(area.width() / extent.width(), area.height() / extent.height()));
    std::vector<QPointF>& pixels = pixels_.emplace_back();
    for (const QPointF point : points)
        pixels.push_back(area.center() +
                         scale * QPointF(point.x() - bounds.center().x(), bounds.center().y() - point.y()));
    // Draw ungrouped items first and selected items last, on top.
    for (const int pass : {0, 1, 2}) {
        for (int index = 0; index < std::ssize(pixels); ++index) {
            const UseData::Item& item = uses_.items[index];
            const bool ringed = selection_.contains(index) || index == current_ || index == hovered_;
            const bool marked = !item.letter.isEmpty();
            if (pass != (marked || ringed ? 2 : item.group < 0 ? 0 : 1)) continue;
            const double radius = marked ? 0.7 * look.textSize(12) : look.scale * (pass == 0 ? 3.2 : 4.8);
            painter.setPen(ringed ? QPen(look.text, index == current_ ? 2 : 1.2) : QPen(look.window, 0.8));
            // A point that stands for every use has no sense's colour.
            const bool shared =
                !marked && points.size() > 1 && bounds.width() + bounds.height() < 1e-4 * extent.width();
            painter.setBrush(shared || (marked && item.group < 0) ? look.text : groupColour(item.group));
            const QRectF dot(pixels[index] - QPointF(radius, radius), QSizeF(2 * radius, 2 * radius));
            if (!marked) {
                painter.drawEllipse(dot);
                continue;
            }
            // A letter that would cover another is set beside it.
            QRectF tile = dot;
            while (std::ranges::any_of(lettered, [&](const QRectF& other) { return other.intersects(tile); }))
                tile.translate((dot.center().x() > area.center().x() + 1 ? -1 : 1) * (2 * radius + 1), 0);
            painter.drawRoundedRect(lettered.emplace_back(tile), 3, 3);
            drawLine(painter, tile, item.letter, look.font(12, QFont::DemiBold), look.surface, Qt::AlignHCenter,
                     Qt::ElideNone);
        }
    }
}

void UsePanels::paintLegend(QPainter& painter, const QRectF& box) const {
    const Theme& look = theme();
    if (hovered_)
        return drawLine(painter, box, uses_.items[*hovered_].text, look.font(12), look.text, Qt::AlignLeft,
                        Qt::ElideMiddle);
    const bool others =
        uses_.groups.size() > colouredGroups || std::ranges::any_of(uses_.items, [](const UseData::Item& item) {
            return item.group < 0 && item.letter.isEmpty();
        });
    QStringList names = uses_.groups.first(std::min<qsizetype>(colouredGroups, uses_.groups.size()));
    const qsizetype coloured = names.size();
    if (others) names << (uses_.groups.size() > colouredGroups ? "other or none" : "no label");
    const QFont font = look.font(13);
    double left = box.left();
    for (int i = 0; i < names.size() && left + look.dp(13) + look.textWidth(names[i], 13) < box.right(); ++i) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(groupColour(i < coloured ? i : -1));
        painter.drawEllipse(QPointF(left + look.dp(5), box.center().y()), look.dp(4), look.dp(4));
        left += look.dp(13);
        drawLine(painter, {left, box.top(), box.right() - left, box.height()}, names[i], font, look.text);
        left += QFontMetricsF(font).horizontalAdvance(names[i]) + look.dp(10);
    }
}

void UsePanels::paintFigure(QPainter& painter, QSize size) {
    const Theme& look = theme();
    pixels_.clear();
    const double gap = look.dp(8);
    const double legend = look.dp(24);
    const double pitch = (size.width() + gap) / static_cast<double>(std::max<size_t>(1, uses_.panels.size()));
    for (size_t panel = 0; panel < uses_.panels.size(); ++panel)
        paintPanel(painter, panel, {static_cast<double>(panel) * pitch, 0, pitch - gap, size.height() - legend});
    paintLegend(painter, {0, size.height() - legend + 3, 1.0 * size.width(), legend - 3});
    painter.setPen(QPen(look.accent, 1, Qt::DashLine));
    painter.setBrush(Qt::NoBrush);
    if (!band_.isNull()) painter.drawRect(band_);
}

std::optional<int> UsePanels::itemAt(QPointF point) const {
    std::optional<int> found;
    double best = theme().dp(9);
    for (const std::vector<QPointF>& pixels : pixels_) {
        for (int item = 0; item < std::ssize(pixels); ++item) {
            const double distance = QLineF(pixels[item], point).length();
            if (distance < best) found = item;
            best = std::min(best, distance);
        }
    }
    return found;
}

void UsePanels::mousePressEvent(QMouseEvent* event) {
    band_ = {event->position(), QSizeF(0, 0)};
    event->setAccepted(event->type() != QEvent::MouseButtonDblClick);  // The card answers a double click.
}

void UsePanels::mouseMoveEvent(QMouseEvent* event) {
    if (event->buttons() != Qt::NoButton) band_.setBottomRight(event->position());
    hovered_ = event->buttons() == Qt::NoButton ? itemAt(event->position()) : std::nullopt;
    setCursor(hovered_ ? Qt::PointingHandCursor : Qt::CrossCursor);
    update();
}

void UsePanels::mouseReleaseEvent(QMouseEvent* event) {
    const QRectF band = QRectF(std::exchange(band_, {}).topLeft(), event->position()).normalized();
    std::set<int> selection = event->modifiers() == Qt::NoModifier ? std::set<int>() : selection_;
    const auto clicked = band.width() + band.height() < 6 ? itemAt(event->position()) : std::nullopt;
    if (clicked && selection.erase(*clicked) == 0) selection.insert(*clicked);
    for (const std::vector<QPointF>& pixels : pixels_) {
        for (int item = 0; item < std::ssize(pixels) && !clicked; ++item) {
            if (band.contains(pixels[item])) selection.insert(item);
        }
    }
    update();
    Q_EMIT selected(
        selection, clicked.value_or(selection.empty() || selection.contains(current_) ? current_ : *selection.begin()));
}

void UsePanels::leaveEvent(QEvent* /*event*/) {
    hovered_.reset();
    update();
}

void UsePanels::keyPressEvent(QKeyEvent* event) {
    const int step = arrowStep(*event).x();
    if (step == 0 || uses_.items.empty()) return PaintedFigure::keyPressEvent(event);
    const int next = std::clamp(current_ + step, 0, static_cast<int>(uses_.items.size()) - 1);
    std::set<int> selection = event->modifiers().testFlag(Qt::ShiftModifier) ? selection_ : std::set<int>();
    if (event->modifiers().testFlag(Qt::ShiftModifier)) selection.insert(current_);
    selection.insert(next);
    Q_EMIT selected(selection, next);
}

}  // namespace lexiscope
