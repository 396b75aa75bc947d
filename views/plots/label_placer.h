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

    /// Reserves a free box `gap` from the anchor, to its right if possible. Each further ring tries one label's height
    /// farther out.
    std::optional<QRectF> place(QPointF anchor, QSizeF size, double gap, int rings = 1, double padding = 1);

private:
    QRectF area_;
    std::vector<QRectF> taken_;
};

}  // namespace lexiscope
