#include "views/plots/point_cloud.h"

#include <QPainter>

#include <cmath>
#include <map>

#include "views/theme/theme.h"

namespace lexiscope {
namespace {

/// Alpha-blends a dot straight into the canvas, because 50,000 QPainter calls would drop frames.
void stamp(QImage& canvas, const QImage& dot, QPoint corner) {
    if (!canvas.rect().contains(QRect(corner, dot.size()))) return;
    for (int y = 0; y < dot.height(); ++y) {
        const auto* from = reinterpret_cast<const QRgb*>(dot.constScanLine(y));
        QRgb* to = reinterpret_cast<QRgb*>(canvas.scanLine(corner.y() + y)) + corner.x();
        for (int x = 0, width = dot.width(); x < width; ++x) {
            const QRgb keep = 256 - qAlpha(from[x]) - (qAlpha(from[x]) > 0 ? 1 : 0);
            to[x] = from[x] +
                    (((to[x] & 0xff00ffU) * keep >> 8 & 0xff00ffU) | ((to[x] >> 8 & 0xff00ffU) * keep & 0xff00ff00U));
        }
    }
}

QImage dotPicture(double radius, const QColor& colour) {
    const int side = qCeil(2 * radius);
    QImage dot(side, side, QImage::Format_ARGB32_Premultiplied);
    dot.fill(Qt::transparent);
    QPainter pen(&dot);
    pen.setRenderHint(QPainter::Antialiasing);
    pen.setPen(Qt::NoPen);
    pen.setBrush(colour);
    pen.drawEllipse(QPointF(side, side) / 2, radius, radius);
    pen.end();
    return dot;
}

}  // namespace

void PointCloud::paint(QPainter& painter, const std::vector<Dot>& dots, const QRect& frame, const QColor& ground,
                       bool exporting) {
    const double crowding = std::log10(std::max<double>(100, static_cast<double>(dots.size()))) - 2;  // 0 to about 3
    const double radius = theme().scale * std::max(1.0, 2.6 - 0.55 * crowding);
    const auto shade = [&](int index) {
        QColor colour = index < 0 ? theme().muted : theme().runColour(index);
        colour.setAlphaF(static_cast<float>(std::max(0.07, 0.55 - 0.22 * crowding) + (index < 0 ? 0 : 0.35)));
        return colour;
    };
    if (exporting) {
        painter.setPen(Qt::NoPen);
        for (const Dot& dot : dots) {
            painter.setBrush(shade(dot.colour));
            painter.drawEllipse(dot.pixel, radius, radius);
        }
        return;
    }
    const double ratio = painter.device()->devicePixelRatioF();
    const auto format = ground.alpha() == 255 ? QImage::Format_RGB32 : QImage::Format_ARGB32_Premultiplied;
    if (canvas_.size() != frame.size() * ratio || canvas_.format() != format)
        canvas_ = QImage(frame.size() * ratio, format);
    canvas_.setDevicePixelRatio(ratio);
    canvas_.fill(ground);
    std::map<int, QImage> pictures;
    for (const Dot& dot : dots) {
        QImage& picture = pictures[dot.colour];
        if (picture.isNull()) picture = dotPicture(radius * ratio, shade(dot.colour));
        stamp(canvas_, picture, ((dot.pixel - frame.topLeft()) * ratio - QRectF(picture.rect()).center()).toPoint());
    }
    painter.drawImage(frame.topLeft(), canvas_);
}

}  // namespace lexiscope
