#pragma once

#include <QRectF>

#include <optional>
#include <vector>

namespace lexiscope {

/// Finds room for labels, first come first served, so that none overlaps another or leaves the area.
class LabelPlacer {
public:
    explicit LabelPlacer(const QRectF& area) : area_(area) {}

    /// Keeps labels off this box.
    void block(const QRectF& box) { taken_.push_back(box); }

    /// A free box `gap` from the anchor, to its right if possible. With more than one of `rings`, it may be farther.
    std::optional<QRectF> place(QPointF anchor, QSizeF size, double gap, int rings = 1, double padding = 1);

private:
    QRectF area_;
    std::vector<QRectF> taken_;
};

}  // namespace lexiscope
