#include "views/plots/scatter_plot.h"

#include <qcustomplot.h>
#include <QCoreApplication>
#include <utility>

#include "core/base/strings.h"
#include "views/plots/label_placer.h"
#include "views/theme/theme.h"

namespace lexiscope {

ScatterPlot::ScatterPlot() {
    QCustomPlot& canvas = plot();
    showAxes();
    canvas.setInteractions(QCP::iRangeDrag | QCP::iRangeZoom);
    canvas.installEventFilter(this);
    connect(&canvas, &QCustomPlot::afterLayout, this, &ScatterPlot::applyView);
    setFocusPolicy(Qt::StrongFocus);
}

void ScatterPlot::setData(ScatterData cloud, bool keepView) {
    cloud_ = std::move(cloud);
    atHome_ = atHome_ || !keepView;
    hovered_.reset();
    showAxes();
    applyView();
    replotSoon();
}

void ScatterPlot::showAxes() {
    QCustomPlot& canvas = plot();
    canvas.xAxis->setVisible(cloud_.axes.has_value());
    canvas.yAxis->setVisible(cloud_.axes.has_value());
    canvas.axisRect()->setAutoMargins(cloud_.axes ? QCP::msAll : QCP::msNone);
    canvas.axisRect()->setMinimumMargins({0, 8, 8, 0});
    if (!cloud_.axes) return canvas.axisRect()->setMargins({});
    canvas.xAxis->setLabel(cloud_.axes->x);
    canvas.yAxis->setLabel(cloud_.axes->y);
    if (!cloud_.axes->powersOfTen) return;
    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    for (uint64_t count = 1; count < 1e13; count *= 10) ticker->addTick(std::log10(count), qString(withCommas(count)));
    canvas.xAxis->setTicker(ticker);
}

void ScatterPlot::applyView() {
    const QSizeF size = plot().axisRect()->size();
    if (size.isEmpty()) return;
    if (cloud_.axes) {
        if (!atHome_) return;
        plot().xAxis->setRange(cloud_.home.center().x(), 1.15 * std::max(cloud_.home.width(), 0.1), Qt::AlignCenter);
        plot().yAxis->setRange(cloud_.home.center().y(), 1.15 * std::max(cloud_.home.height(), 0.1), Qt::AlignCenter);
        return;
    }
    if (atHome_) {
        const double perPixel =
            1.2 * std::max({cloud_.home.width() / size.width(), cloud_.home.height() / size.height(), 1e-6});
        plot().xAxis->setRange(cloud_.home.center().x(), perPixel * size.width(), Qt::AlignCenter);
        plot().yAxis->setRange(cloud_.home.center().y(), perPixel * size.height(), Qt::AlignCenter);
    }
    plot().yAxis->setScaleRatio(plot().xAxis);
}

QRectF ScatterPlot::view() const {
    const QCPRange x = plot().xAxis->range();
    const QCPRange y = plot().yAxis->range();
    return {x.lower, y.lower, x.size(), y.size()};
}

QTransform ScatterPlot::toPixels() const {
    const QRectF frame = plot().axisRect()->rect();
    const double across = frame.width() / view().width();
    const double up = frame.height() / view().height();
    return {across, 0, 0, -up, frame.left() - view().left() * across, frame.top() + view().bottom() * up};
}

QPointF ScatterPlot::pixelOf(size_t point) const {
    return toPixels().map(cloud_.points[point]);
}

std::optional<size_t> ScatterPlot::pointNear(QPointF pixel) const {
    const QTransform transform = toPixels();
    double best = theme().dp(10);
    std::optional<size_t> found;
    const auto consider = [&](size_t point) {
        const double distance = (transform.map(cloud_.points[point]) - pixel).manhattanLength();
        if (distance >= best) return;
        best = distance;
        found = point;
    };
    for (const ScatterData::Mark& mark : cloud_.marks) consider(mark.point);
    if (found) return found;
    for (size_t point = 0; point < cloud_.points.size(); ++point) consider(point);
    return found;
}

void ScatterPlot::circle(const QPolygonF& pixels) {
    const QTransform transform = toPixels();
    std::vector<size_t> inside;
    for (size_t point = 0; point < cloud_.points.size(); ++point) {
        if (pixels.containsPoint(transform.map(cloud_.points[point]), Qt::WindingFill)) inside.push_back(point);
    }
    if (!inside.empty()) Q_EMIT circled(inside);
}

bool ScatterPlot::followLasso(const QMouseEvent& mouse) {
    const bool starts = mouse.type() == QEvent::MouseButtonPress && mouse.modifiers().testFlag(Qt::ShiftModifier) &&
                        isSignalConnected(QMetaMethod::fromSignal(&ScatterPlot::circled));
    if (lasso_.empty() && !starts) return false;
    lasso_ << mouse.position();
    replotSoon();
    if (mouse.type() == QEvent::MouseButtonRelease) circle(std::exchange(lasso_, {}));
    return true;
}

bool ScatterPlot::eventFilter(QObject* /*watched*/, QEvent* event) {
    const auto* mouse = dynamic_cast<QMouseEvent*>(event);
    if (mouse != nullptr && followLasso(*mouse)) return true;
    const bool dragged = mouse != nullptr && (mouse->position() - pressedAt_).manhattanLength() > 3;
    std::optional<size_t> hovered = hovered_;
    switch (event->type()) {
        case QEvent::Wheel: atHome_ = false; break;
        case QEvent::Leave: hovered.reset(); break;
        case QEvent::MouseButtonPress: pressedAt_ = mouse->position(); break;
        case QEvent::MouseButtonDblClick:
            // The card answers a double click, unless there is a pan or a zoom to undo.
            if (std::exchange(atHome_, true) && parentWidget() != nullptr)
                QCoreApplication::sendEvent(parentWidget(), event);
            replotSoon();
            return true;
        case QEvent::MouseMove:
            if (mouse->buttons() != Qt::NoButton && dragged) atHome_ = false;
            hovered = mouse->buttons() == Qt::NoButton ? pointNear(mouse->position()) : std::nullopt;
            break;
        case QEvent::MouseButtonRelease:
            if (const auto point = pointNear(mouse->position()); point && !dragged) Q_EMIT picked(*point);
            break;
        default: return false;
    }
    if (std::exchange(hovered_, hovered) != hovered) replotSoon();
    plot().setCursor(hovered_ ? Qt::PointingHandCursor : Qt::OpenHandCursor);
    return false;
}

void ScatterPlot::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if (key == Qt::Key_Return || key == Qt::Key_Enter) return circle(QRectF(plot().axisRect()->rect()));
    const QPoint pan = arrowStep(*event);
    const int zoom = plusMinusStep(*event);
    if (pan.isNull() && zoom == 0 && key != Qt::Key_0) return Plot::keyPressEvent(event);
    atHome_ = key == Qt::Key_0;
    plot().xAxis->moveRange(pan.x() * view().width() / 10);
    plot().yAxis->moveRange(-pan.y() * view().height() / 10);
    for (QCPAxis* axis : {plot().xAxis, plot().yAxis}) axis->scaleRange(std::pow(0.8, zoom));
    replotSoon();
}

void ScatterPlot::paintOverlay(QPainter& painter, bool exporting) {
    const Theme& look = theme();
    const QTransform transform = toPixels();
    const QRectF shown = view();
    const auto colourOf = [&](size_t point, int otherwise) {
        return cloud_.colours.empty() ? otherwise : cloud_.colours[point];
    };
    std::vector<size_t> visible;
    std::vector<PointCloud::Dot> dots;
    for (size_t point = 0; point < cloud_.points.size(); ++point) {
        if (!shown.contains(cloud_.points[point])) continue;
        visible.push_back(point);
        dots.push_back({transform.map(cloud_.points[point]), colourOf(point, -1)});
    }
    painter.setClipRect(plot().axisRect()->rect());
    dots_.paint(painter, dots, plot().axisRect()->rect(), cloud_.axes ? Qt::transparent : look.surface, exporting);

    const QColor colour = look.runColour(cloud_.colour);
    for (const ScatterData::Line& line : cloud_.lines) {
        const bool guide = line.style == Qt::DotLine;
        painter.setPen(QPen(guide ? look.muted : colour, look.dp(guide ? 1 : 2), line.style));
        painter.drawLine(transform.map(line.from), transform.map(line.to));
    }
    if (cloud_.target) {
        painter.setPen(QPen(colour, look.dp(2)));
        painter.setBrush(look.surface);
        painter.drawEllipse(transform.map(cloud_.target->first), look.dp(5), look.dp(5));
    }
    painter.setPen(QPen(look.surface, 1));
    for (const ScatterData::Mark& mark : cloud_.marks) {
        painter.setBrush(look.runColour(colourOf(mark.point, cloud_.colour)));
        const double radius = look.dp(mark.strong ? 6 : 4);
        painter.drawEllipse(pixelOf(mark.point), radius, radius);
    }
    paintLabels(painter, visible);
    painter.setPen(QPen(look.accent, 1.5, Qt::DashLine));
    painter.setBrush(Qt::NoBrush);
    if (!lasso_.empty()) painter.drawPolygon(lasso_);
}

void ScatterPlot::paintLabels(QPainter& painter, const std::vector<size_t>& visible) {
    const Theme& look = theme();
    const QRectF frame = plot().axisRect()->rect();
    LabelPlacer placer(frame);
    labelBoxes_.clear();
    const auto label = [&](QPointF anchor, const QString& text, const QFont& font, const QColor& colour, double gap,
                           int rings, double padding) {
        if (!frame.contains(anchor)) return;
        const auto box = placer.place(anchor, QFontMetricsF(font).size(Qt::TextSingleLine, text) + QSizeF(4, 0), gap,
                                      rings, padding);
        if (!box) return;
        const QPointF nearest(std::clamp(anchor.x(), box->left(), box->right()),
                              std::clamp(anchor.y(), box->top(), box->bottom()));
        painter.setPen(QPen(look.muted, 1));
        if (QLineF(anchor, nearest).length() > 1.5 * gap) painter.drawLine(anchor, nearest);
        QColor veil = look.surface;
        veil.setAlpha(190);
        painter.fillRect(box->adjusted(0, 2, 0, -1), veil);
        drawLine(painter, *box, text, font, colour, Qt::AlignHCenter);
        labelBoxes_.push_back(*box);
    };

    for (const ScatterData::Mark& mark : cloud_.marks) {
        const double radius = look.dp(mark.strong ? 6 : 4);
        placer.block(QRectF(pixelOf(mark.point) - QPointF(radius, radius), QSizeF(2 * radius, 2 * radius)));
    }
    for (const ScatterData::Mark& mark : cloud_.marks) {
        label(pixelOf(mark.point), cloud_.label(mark.point),
              mark.strong ? look.font(15, QFont::DemiBold) : look.font(13), look.text, look.dp(mark.strong ? 8 : 6),
              cloud_.axes ? 3 : 7, 0.5);
    }
    if (cloud_.target)
        label(toPixels().map(cloud_.target->first), cloud_.target->second, look.font(13), look.muted, look.dp(9), 3,
              0.5);
    // Other words get names as zooming makes room for them.
    const bool crowded = visible.size() > 800;
    const size_t tries =
        cloud_.labelsMarksOnly || (crowded && !cloud_.marks.empty()) ? 0 : std::min<size_t>(visible.size(), 250);
    for (const size_t point : std::span(visible).first(tries)) {
        if (std::ranges::count(cloud_.marks, point, &ScatterData::Mark::point) > 0) continue;
        label(pixelOf(point), cloud_.label(point), look.font(12), look.muted, look.dp(3), 1,
              look.dp(visible.size() > 100 ? 12 : 1));
    }

    if (!hovered_) return;
    const QFont font = look.font(13, QFont::DemiBold);
    const QString text = cloud_.label(*hovered_);
    const QSizeF size = QFontMetricsF(font).size(Qt::TextSingleLine, text) + QSizeF(look.dp(14), look.dp(8));
    painter.setPen(Qt::NoPen);
    painter.setBrush(look.text);
    painter.drawEllipse(pixelOf(*hovered_), look.dp(4), look.dp(4));
    if (const auto box = LabelPlacer(frame).place(pixelOf(*hovered_), size, look.dp(7))) {
        painter.drawRoundedRect(*box, 5, 5);
        drawLine(painter, *box, text, font, look.surface, Qt::AlignHCenter);
    }
}

}  // namespace lexiscope
