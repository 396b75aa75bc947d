#include "views/plots/heat_map.h"

#include <QKeyEvent>
#include <QPainter>
#include <QToolTip>

#include <cmath>
#include <map>

#include "views/theme/theme.h"

namespace lexiscope {
namespace {

double widestLabel(const QStringList& labels, double most) {
    const QFontMetricsF metrics(theme().font(12, QFont::DemiBold));
    double widest = 0;
    for (const QString& label : labels) widest = std::max(widest, metrics.horizontalAdvance(label));
    return std::min(widest + 2, most);
}

}  // namespace

void HeatData::fitScale() {
    high = 0;
    for (const float value : values) high = std::max<double>(high, std::abs(value));
    if (high == 0) high = 1;
    low = std::ranges::any_of(values, [](float value) { return value < 0; }) ? -high : 0;
}

QImage HeatData::image() const {
    constexpr int steps = 255;
    // Palettes are cached, since hundreds of thumbnails share one scale.
    thread_local std::map<std::pair<bool, double>, QList<QRgb>> palettes;
    QList<QRgb>& colours = palettes[{theme().dark, low / high}];
    while (colours.size() < steps)
        colours << theme().heat((low + (high - low) * static_cast<double>(colours.size()) / (steps - 1)) / high).rgb();
    QImage result(columnCount(), static_cast<int>(rows.size()), QImage::Format_Indexed8);
    result.setColorTable(colours);
    for (int y = 0; y < result.height(); ++y) {
        uchar* line = result.scanLine(y);
        for (int x = 0; x < result.width(); ++x)
            line[x] =
                static_cast<uchar>(std::lround((steps - 1) * std::clamp((at({x, y}) - low) / (high - low), 0.0, 1.0)));
    }
    return result.convertToFormat(QImage::Format_RGB32);
}

HeatData HeatData::shrunk(QSize most) const {
    const QSize full(columnCount(), static_cast<int>(rows.size()));
    const QSize size = full.boundedTo(most.expandedTo({1, 1}));
    HeatData result{QStringList(size.height()),
                    {},
                    std::vector<float>(static_cast<size_t>(size.width()) * size.height()),
                    low,
                    high};
    std::vector<int> columnOf(full.width());
    for (int x = 0; x < full.width(); ++x) columnOf[x] = x * size.width() / full.width();
    for (int y = 0; y < full.height(); ++y) {
        float* cells = result.values.data() + static_cast<ptrdiff_t>(y * size.height() / full.height()) * size.width();
        const float* own = values.data() + static_cast<ptrdiff_t>(y) * full.width();
        for (int x = 0; x < full.width(); ++x)
            cells[columnOf[x]] = std::abs(own[x]) > std::abs(cells[columnOf[x]]) ? own[x] : cells[columnOf[x]];
    }
    return result;
}

HeatMap::HeatMap(Outline outline) : outline_(outline) {
    setFocusPolicy(outline == Outline::None ? Qt::NoFocus : Qt::StrongFocus);
    table = [this] {
        Table cells{{""}};
        for (int x = 0; x < data_.columnCount(); ++x)
            cells.columns.push_back(data_.columns.value(x, QString::number(x + 1)).toStdString());
        for (int y = 0; y < data_.rows.size(); ++y) {
            std::vector<Cell>& row = cells.rows.emplace_back(1, data_.rows[y].toStdString());
            for (int x = 0; x < data_.columnCount(); ++x) row.push_back(Cell::real(data_.at({x, y}), 6));
        }
        return cells;
    };
}

void HeatMap::setData(HeatData data, std::optional<QPoint> current) {
    if (data.rows != data_.rows) zoom_ = 1;
    data_ = std::move(data);
    image_ = data_.image();
    current_ = current && image_.rect().contains(*current) ? current : std::nullopt;
    setAccessibleDescription(current_ ? QString("%1, %2: %3")
                                            .arg(data_.rows[current_->y()], data_.columns.value(current_->x()))
                                            .arg(data_.at(*current_), 0, 'f', 2)
                                      : QString());
    update();
}

void HeatMap::arrange(QSize size) {
    const Theme& look = theme();
    const double left = widestLabel(data_.rows, size.width() / 4.0) + look.dp(8);
    const double slanted = data_.columns.empty() ? 0 : 0.72 * widestLabel(data_.columns, look.dp(76)) + look.dp(12);
    QRectF room;
    const auto divide = [&](double margin) {
        room = {left, slanted + 2, size.width() - left - look.dp(margin), size.height() - slanted - 4};
        cell_ = {room.width() / image_.width(), std::min<double>(room.height() / image_.height(), look.dp(46))};
        if (data_.square) cell_.rwidth() = cell_.rheight() = std::min(cell_.width(), cell_.height());
        cell_ *= zoom_;
    };
    divide(data_.columns.empty() ? 2 : 22);
    const QString longest = QString::number(data_.low < 0 ? data_.low : data_.high, 'f', data_.decimals.value_or(0));
    numbered_ = data_.decimals && cell_.height() >= look.dp(12) &&
                cell_.width() >= QFontMetricsF(look.font(10)).horizontalAdvance(longest) + 2;
    if (!numbered_) divide(50);
    const QSizeF whole(cell_.width() * image_.width(), cell_.height() * image_.height());
    frame_ = {room.topLeft(), whole.boundedTo(room.size())};
    frame_.translate((room.width() - frame_.width()) / 2, 0);
    scroll_ = {std::clamp(scroll_.x(), 0.0, whole.width() - frame_.width()),
               std::clamp(scroll_.y(), 0.0, whole.height() - frame_.height())};
}

QRectF HeatMap::boxOf(QPoint cell) const {
    return {frame_.topLeft() - scroll_ + QPointF(cell.x() * cell_.width(), cell.y() * cell_.height()), cell_};
}

std::optional<QPoint> HeatMap::cellAt(QPointF point) const {
    const QPointF inside = point - frame_.topLeft() + scroll_;
    const QPoint cell(static_cast<int>(inside.x() / cell_.width()), static_cast<int>(inside.y() / cell_.height()));
    return frame_.contains(point) && image_.rect().contains(cell) ? std::optional(cell) : std::nullopt;
}

void HeatMap::paintFigure(QPainter& painter, QSize size) {
    if (image_.isNull()) return;
    arrange(size);
    paintLabels(painter);
    if (!numbered_) paintScale(painter);
    painter.save();
    painter.setClipRect(frame_);
    paintCells(painter);
    if (numbered_) paintNumbers(painter);
    painter.setClipRect(frame_.adjusted(-2, -2, 2, 2));
    painter.setBrush(Qt::NoBrush);
    if (current_) {
        const QRectF box = boxOf(*current_);
        painter.setPen(QPen(theme().mark, 1.5));
        painter.drawRect(outline_ == Outline::Cell  ? box.adjusted(-1, -1, 0, 0)
                         : outline_ == Outline::Row ? QRectF(frame_.left(), box.top(), frame_.width(), box.height())
                                                    : QRectF(box.left(), frame_.top(), box.width(), frame_.height()));
        painter.setPen(QPen(theme().text, 1.5));
        if (outline_ == Outline::Row) painter.drawRect(box);
    }
    painter.restore();
}

void HeatMap::paintCells(QPainter& painter) const {
    const QRectF whole = boxOf({}).united(boxOf(image_.rect().bottomRight()));
    painter.setRenderHint(QPainter::Antialiasing, false);
    if (image_.width() * image_.height() > 20000) {
        const bool crowded = std::min(cell_.width(), cell_.height()) < 1;
        painter.drawImage(whole, crowded ? data_.shrunk(whole.size().toSize()).image() : image_);
        return;
    }
    // Cells are drawn as rectangles, because viewers of an exported figure would blur an image.
    const auto gap = [](double length) { return length > 9 ? -1 : 0; };
    for (int y = 0; y < image_.height(); ++y) {
        for (int x = 0; x < image_.width(); ++x)
            painter.fillRect(boxOf({x, y}).adjusted(0, 0, gap(cell_.width()), gap(cell_.height())),
                             image_.pixelColor(x, y));
    }
}

void HeatMap::paintNumbers(QPainter& painter) const {
    const Theme& look = theme();
    const QFont font = look.font(cell_.width() > look.dp(44) && cell_.height() > look.dp(17) ? 12 : 10);
    for (int y = 0; y < image_.height(); ++y) {
        for (int x = 0; x < image_.width(); ++x) {
            const QRectF box = boxOf({x, y}).adjusted(0, 0, -1, -1);
            if (!frame_.intersects(box)) continue;
            const QColor ink = qGray(image_.pixel(x, y)) < 135 ? Qt::white : Qt::black;
            const float value = data_.at({x, y});
            const QString text = value == 0 ? "0" : QString::number(value, 'f', *data_.decimals).replace('-', u'−');
            drawLine(painter, box, text, font, value == 0 ? look.faint : ink, Qt::AlignHCenter, Qt::ElideNone);
        }
    }
}

void HeatMap::paintLabels(QPainter& painter) const {
    const Theme& look = theme();
    // If not all labels fit, show evenly spaced ones that include the current one.
    const auto shown = [](int index, int current, double needed, double has) {
        return (index - current) % static_cast<int>(std::ceil(needed / has)) == 0;
    };
    const QPoint current = current_.value_or(QPoint());
    const int size = std::min(cell_.height(), data_.square ? cell_.width() : 99) < look.dp(14) ? 10 : 12;
    for (int y = 0; y < data_.rows.size(); ++y) {
        const double middle = boxOf({0, y}).center().y();
        if (middle < frame_.top() || middle > frame_.bottom() ||
            !shown(y, current.y(), look.dp(cell_.height() < look.dp(8) ? size + 5 : size - 1), cell_.height()))
            continue;
        const bool marked = current_ && outline_ != Outline::Column && y == current.y();
        drawLine(painter, {0, middle - 10, frame_.left() - look.dp(7), 20}, data_.rows[y],
                 look.font(size, marked ? QFont::DemiBold : QFont::Normal), marked ? look.mark : look.text,
                 Qt::AlignRight);
    }
    for (int x = 0; x < data_.columns.size(); ++x) {
        const double middle = boxOf({x, 0}).center().x();
        if (middle < frame_.left() || middle > frame_.right() ||
            !shown(x, current.x(), look.dp(cell_.width() < look.dp(6) ? 3 * size : 1.3 * size), cell_.width()))
            continue;
        painter.save();
        painter.translate(middle - 2, frame_.top() - look.dp(6));
        painter.rotate(-45);
        drawLine(painter, QRectF(0, -10, look.dp(76), 20), data_.columns[x], look.font(size), look.text);
        painter.restore();
    }
}

void HeatMap::paintScale(QPainter& painter) const {
    const Theme& look = theme();
    const QRectF bar(frame_.right() + look.dp(12), frame_.top(), look.dp(7),
                     std::min<double>(frame_.height(), look.dp(120)));
    QLinearGradient shades(bar.bottomLeft(), bar.topLeft());
    for (int i = 0; i <= 8; ++i)
        shades.setColorAt(i / 8.0, look.heat((data_.low + (data_.high - data_.low) * i / 8) / data_.high));
    painter.fillRect(bar, shades);
    for (const auto& [value, top] : {std::pair{data_.high, bar.top()}, {data_.low, bar.bottom() - look.dp(10)}}) {
        drawLine(painter, QRectF(bar.right() + look.dp(4), top, look.dp(28), look.dp(10)),
                 QString::number(value, 'g', 2).replace('-', u'−'), look.font(10), look.muted);
    }
}

void HeatMap::zoomAt(QPointF point, double factor) {
    const double before = std::exchange(
        zoom_, std::clamp(zoom_ * factor, 1.0,
                          std::max(1.0, zoom_ * theme().dp(40) / std::min(cell_.width(), cell_.height()))));
    scroll_ = (scroll_ + point - frame_.topLeft()) * zoom_ / before - (point - frame_.topLeft());
    update();
}

bool HeatMap::event(QEvent* event) {
    if (event->type() == QEvent::StyleChange) image_ = data_.image();
    if (event->type() != QEvent::ToolTip) return PaintedFigure::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const auto cell = cellAt(help->pos());
    const QString text =
        cell ? QString("%1 · %2 · %3")
                   .arg(data_.rows[cell->y()], data_.columns.value(cell->x()), QString::number(data_.at(*cell), 'f', 3))
             : QString();
    QToolTip::showText(help->globalPos(), cell ? "<p style='white-space:pre'>" + text.toHtmlEscaped() + "</p>" : text,
                       this);
    return true;
}

void HeatMap::mouseReleaseEvent(QMouseEvent* event) {
    if (const auto cell = cellAt(event->position())) Q_EMIT picked(cell->y(), cell->x());
}

void HeatMap::keyPressEvent(QKeyEvent* event) {
    if (const int zoom = plusMinusStep(*event); zoom != 0)
        return zoomAt(current_ ? boxOf(*current_).center() : frame_.center(), zoom < 0 ? 1 / 1.5 : 1.5);
    const QPoint step = arrowStep(*event);
    const QPoint next = current_.value_or(QPoint()) + step;
    if (step.isNull() || !image_.rect().contains(next)) return PaintedFigure::keyPressEvent(event);
    if (!frame_.contains(boxOf(next))) scroll_ += QPointF(step.x() * cell_.width(), step.y() * cell_.height());
    Q_EMIT picked(next.y(), next.x());
}

void HeatMap::wheelEvent(QWheelEvent* event) {
    if (event->modifiers().testFlag(Qt::ControlModifier))
        return zoomAt(event->position(), std::pow(1.25, event->angleDelta().y() / 120.0));
    event->setAccepted(zoom_ > 1);
    const QPointF delta = event->angleDelta();
    scroll_ -= (event->modifiers().testFlag(Qt::ShiftModifier) ? delta.transposed() : delta) / 2;
    update();
}

}  // namespace lexiscope
