#include "views/plots/label_placer.h"

#include <algorithm>
#include <array>

namespace lexiscope {

std::optional<QRectF> LabelPlacer::place(QPointF anchor, QSizeF size, double gap, int rings, double padding) {
    constexpr std::array<QPoint, 8> directions{{{1, 0}, {-1, 0}, {0, -1}, {0, 1}, {1, -1}, {1, 1}, {-1, -1}, {-1, 1}}};
    for (int ring = 0; ring < rings; ++ring) {
        const double distance = gap + ring * size.height();
        for (const QPoint direction : directions) {
            QRectF box({}, size);
            box.moveCenter(anchor + QPointF(direction.x() * (distance + size.width() / 2),
                                            direction.y() * (distance + size.height() / 2)));
            const QRectF padded = box.adjusted(-padding, -padding, padding, padding);
            if (!area_.contains(box) ||
                std::ranges::any_of(taken_, [&](const QRectF& other) { return other.intersects(padded); }))
                continue;
            block(box);
            return box;
        }
    }
    return std::nullopt;
}

}  // namespace lexiscope
