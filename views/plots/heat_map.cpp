#include "views/plots/heat_map.h"

#include <QKeyEvent>
#include <QPainter>
#include <QToolTip>

#include <QRegularExpression>
#include <cmath>
#include <map>

#include "core/base/per_thread.h"
#include "views/theme/theme.h"

namespace lexiscope {
namespace {

double widestLabel(const QStringList& labels, double most) {
    const QFontMetricsF metrics(theme().font(12, QFont::DemiBold));
    double widest = 0;
    for (const QString& label : labels) widest = std::max(widest, metrics.horizontalAdvance(label));
    return std::min(widest + 2, most);
}

constexpr int longestSlantedLabel = 140;

QColor maskColour() {
    return theme().dark ? 0x0e0f13 : 0xcfd2d8;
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
    static PerThread<std::map<std::pair<bool, double>, QList<QRgb>>> palettes;
    QList<QRgb>& colours = palettes.localData()[{theme().dark, low / high}];
    while (colours.size() < steps)
        colours << theme().heat((low + (high - low) * static_cast<double>(colours.size()) / (steps - 1)) / high).rgb();
    QImage result(columnCount(), static_cast<int>(rows.size()), QImage::Format_Indexed8);
    result.setColorTable(colours + QList{maskColour().rgb()});
    for (int y = 0; y < result.height(); ++y) {
        uchar* line = result.scanLine(y);
        for (int x = 0; x < result.width(); ++x)
            line[x] = std::isnan(at({x, y}))
                          ? steps
                          : static_cast<uchar>(
                                std::lround((steps - 1) * std::clamp((at({x, y}) - low) / (high - low), 0.0, 1.0)));
    }
    return result.convertToFormat(QImage::Format_RGB32);
}

HeatData HeatData::shrunk(QSize most) const {
    const QSize full(columnCount(), static_cast<int>(rows.size()));
    const QSize size = full.boundedTo(most.expandedTo({1, 1}));
    HeatData result{QStringList(size.height()),
                    {},
                    std::vector<float>(static_cast<size_t>(size.width()) * size.height(), NAN),
                    low,
                    high};
    std::vector<int> columnOf(full.width());
    for (int x = 0; x < full.width(); ++x) columnOf[x] = x * size.width() / full.width();
    for (int y = 0; y < full.height(); ++y) {
        float* cells = result.values.data() + static_cast<ptrdiff_t>(y * size.height() / full.height()) * size.width();
        const float* own = values.data() + static_cast<ptrdiff_t>(y) * full.width();
        for (int x = 0; x < full.width(); ++x)
            cells[columnOf[x]] = std::isnan(cells[columnOf[x]]) || std::abs(own[x]) > std::abs(cells[columnOf[x]])
                                     ? own[x]
                                     : cells[columnOf[x]];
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

QString HeatMap::numberAt(QPoint cell) const {
    const float value = data_.at(cell);
    const bool roundsToZero = std::abs(value) < 0.5 * std::pow(10, -*data_.decimals);
    QString text =
        value == 0 ? "0" : QString::number(roundsToZero ? 0 : value, 'f', *data_.decimals).replace('-', u'−');
    if (!shortNumbers_ || *data_.decimals == 0) return text;
    if (std::abs(value) < 1 && text.contains("0.")) return text.replace("0.", ".");
    return QString::number(value, 'f', std::max(0, *data_.decimals - 1))
        .replace('-', u'−')
        .replace(QRegularExpression(R"(\.0+$)"), "");
}

void HeatMap::chooseNumbers() {
    const Theme& look = theme();
    numberSize_ = 0;
    if (!data_.decimals || cell_.height() < look.textSize(10)) return;
    for (const bool shortened : {false, true}) {
        shortNumbers_ = shortened;
        QString longest;
        for (int y = 0; y < image_.height(); ++y) {
            for (int x = 0; x < image_.width(); ++x) {
                if (const QString text = std::isnan(data_.at({x, y})) ? QString() : numberAt({x, y});
                    text.size() > longest.size())
                    longest = text;
            }
            if (image_.width() * y > 2000) break;  // A large matrix of weights has numbers of one length.
        }
        longest.replace(QRegularExpression(R"(\d)"), "0");
        for (const int size : {20, 16, 14, 12, 10}) {
            const double room = size > 12 ? 0.7 : 1;
            if (look.textSize(size) > room * cell_.height() || look.textWidth(longest, size) + 3 > room * cell_.width())
                continue;
            numberSize_ = size;
            return;
        }
    }
}

void HeatMap::arrange(QSize size) {
    const Theme& look = theme();
    const double left = widestLabel(data_.rows, size.width() / 3.0) + look.dp(8);
    const double heading = widestLabel(data_.columns, look.dp(longestSlantedLabel));
    QRectF room;
    const auto divide = [&](double right) {
        const double top = data_.columns.empty() ? 2
                           : slanted_            ? 0.72 * (heading + look.textSize(12)) + look.dp(3)
                                                 : look.lineHeight(12) + look.dp(6);
        room = {left, top, size.width() - left - right, size.height() - top - 3};
        cell_ = {std::min<double>(room.width() / image_.width(), look.dp(150)),
                 std::min<double>(room.height() / image_.height(), look.dp(56))};
        // Square cells may be somewhat oblong, where that makes room for their numbers and labels.
        const auto beside = [&](double other) { return std::max(other, std::min<double>(1.7 * other, look.dp(34))); };
        if (data_.square) cell_ = cell_.boundedTo({beside(cell_.height()), beside(cell_.width())});
        cell_ *= zoom_;
    };
    slanted_ = false;
    divide(2);
    slanted_ = !data_.columns.empty() && heading + 2 > cell_.width();
    // A slanted label reaches to the right of its column.
    const double overhang =
        slanted_
            ? 0.72 * (zoom_ > 1
                          ? heading
                          : widestLabel(data_.columns.mid(std::max<qsizetype>(0, data_.columns.size() - 2)), heading)) +
                  look.dp(2)
            : 2;
    divide(overhang);
    chooseNumbers();
    if (numberSize_ == 0) divide(std::max(overhang, look.dp(24) + look.textWidth("−0.00", 10)));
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

QRect HeatMap::visibleCells() const {
    const auto cellUnder = [this](QPointF offset) {
        return QPoint(qFloor(offset.x() / cell_.width()), qFloor(offset.y() / cell_.height()));
    };
    return QRect(cellUnder(scroll_), cellUnder(scroll_ + QPointF(frame_.width(), frame_.height()))) & image_.rect();
}

void HeatMap::paintFigure(QPainter& painter, QSize size) {
    if (image_.isNull()) return;
    arrange(size);
    if (frame_.isEmpty()) return;
    paintLabels(painter);
    if (numberSize_ == 0) paintScale(painter);
    painter.save();
    painter.setClipRect(frame_);
    paintCells(painter);
    if (numberSize_ > 0) paintNumbers(painter);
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
    const QRect cells = visibleCells();
    if (cells.width() * cells.height() > 20000) {
        const bool crowded = std::min(cell_.width(), cell_.height()) < 1;
        painter.drawImage(whole, crowded ? data_.shrunk(whole.size().toSize()).image() : image_);
        return;
    }
    // Cells are drawn as rectangles, because viewers of an exported figure would blur an image.
    const auto gap = [](double length) { return length > 9 ? -1 : 0; };
    QList<QLineF> hatching;
    for (int y = cells.top(); y <= cells.bottom(); ++y) {
        for (int x = cells.left(); x <= cells.right(); ++x) {
            const QRectF box = boxOf({x, y}).adjusted(0, 0, gap(cell_.width()), gap(cell_.height()));
            painter.fillRect(box, image_.pixelColor(x, y));
            if (std::isnan(data_.at({x, y})) && cell_.height() > 9)
                hatching << QLineF(box.bottomLeft(), box.topRight());
        }
    }
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(theme().dark ? theme().border : theme().surface, 1));
    painter.drawLines(hatching);
}

void HeatMap::paintNumbers(QPainter& painter) const {
    const Theme& look = theme();
    const QFont font = look.font(numberSize_);
    const QRect cells = visibleCells();
    for (int y = cells.top(); y <= cells.bottom(); ++y) {
        for (int x = cells.left(); x <= cells.right(); ++x) {
            const QRectF box = boxOf({x, y}).adjusted(0, 0, -1, -1);
            if (std::isnan(data_.at({x, y})) || !frame_.adjusted(-2, -2, 2, 2).contains(box)) continue;
            const QString text = numberAt({x, y});
            const bool isZero = text.count('0') == text.count(QRegularExpression(R"(\d)"));
            drawLine(painter, box, text, font,
                     isZero                            ? look.muted
                     : qGray(image_.pixel(x, y)) < 135 ? QColor(Qt::white)
                                                       : QColor(Qt::black),
                     Qt::AlignHCenter, Qt::ElideNone);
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
    const int size = std::min(cell_.height(), slanted_ ? cell_.width() / 1.4 : 99) < look.textSize(12) + 1 ? 10 : 12;
    const double edge = std::max(0.0, (look.lineHeight(size) - 6) / 2);
    for (int y = 0; y < data_.rows.size(); ++y) {
        const double middle = boxOf({0, y}).center().y();
        if (middle < frame_.top() || middle > frame_.bottom() - (cell_.height() < 2 * edge ? edge : 0) ||
            !shown(y, current.y(), look.textSize(size), cell_.height()))
            continue;
        const bool marked = current_ && outline_ != Outline::Column && y == current.y();
        drawLine(painter, {0, middle - 10, frame_.left() - look.dp(7), 20}, data_.rows[y],
                 look.font(size, marked ? QFont::DemiBold : QFont::Normal), marked ? look.mark : look.text,
                 Qt::AlignRight);
    }
    for (int x = 0; x < data_.columns.size(); ++x) {
        const double middle = boxOf({x, 0}).center().x();
        if (middle < frame_.left() || middle > frame_.right()) continue;
        if (!slanted_) {
            const QRectF box(boxOf({x, 0}).left(), frame_.top() - look.lineHeight(12) - look.dp(4), cell_.width(),
                             look.lineHeight(12));
            if (box.right() <= frame_.right() + 2)
                drawLine(painter, box, data_.columns[x], look.font(size), look.text, Qt::AlignHCenter);
        } else if (shown(x, current.x(), 1.42 * look.textSize(size), cell_.width())) {
            painter.save();
            painter.translate(middle - 2, frame_.top() - 0.5 * look.textSize(size));
            painter.rotate(-45);
            drawLine(painter, QRectF(0, -10, look.dp(longestSlantedLabel), 20), data_.columns[x], look.font(size),
                     look.text);
            painter.restore();
        }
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
    if (bar.height() < 2 * look.textSize(10)) return;
    for (const auto& [value, top] : {std::pair{data_.high, bar.top()}, {data_.low, bar.bottom() - look.textSize(10)}}) {
        drawLine(
            painter, QRectF(bar.right() + look.dp(4), top, look.textWidth("−0.00", 10), look.textSize(10)),
            QString::number(value, 'f', std::abs(value) >= 10 || value == std::round(value) ? 0 : 2).replace('-', u'−'),
            look.font(10), look.muted, Qt::AlignLeft, Qt::ElideNone);
    }
}

void HeatMap::zoomBy(double factor) {
    zoomAt(current_ && frame_.contains(boxOf(*current_).center()) ? boxOf(*current_).center() : frame_.center(),
           factor);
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
                   .arg(data_.rows[cell->y()], data_.columns.value(cell->x()),
                        std::isnan(data_.at(*cell)) ? "no value" : QString::number(data_.at(*cell), 'f', 3))
             : QString();
    QToolTip::showText(help->globalPos(), cell ? "<p style='white-space:pre'>" + text.toHtmlEscaped() + "</p>" : text,
                       this);
    return true;
}

void HeatMap::mousePressEvent(QMouseEvent* event) {
    pressedAt_ = event->position();
    scrollWhenPressed_ = scroll_;
    event->setAccepted(event->type() != QEvent::MouseButtonDblClick);  // The card answers a double click.
}

void HeatMap::mouseMoveEvent(QMouseEvent* event) {
    scroll_ = scrollWhenPressed_ + pressedAt_ - event->position();
    update();
}

void HeatMap::mouseReleaseEvent(QMouseEvent* event) {
    if (zoom_ > 1 && (event->position() - pressedAt_).manhattanLength() > 4) return;
    if (const auto cell = cellAt(event->position())) Q_EMIT picked(cell->y(), cell->x());
}

void HeatMap::keyPressEvent(QKeyEvent* event) {
    if (const int zoom = plusMinusStep(*event); zoom != 0) return zoomBy(zoom < 0 ? 1 / 1.5 : 1.5);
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
