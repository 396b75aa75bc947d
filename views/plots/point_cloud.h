#pragma once

#include <QImage>

#include <vector>

namespace lexiscope {

/// Paints many small dots, the fainter the more there are.
class PointCloud {
public:
    struct Dot {
        QPointF pixel;
        int colour;  ///< A run's colour, or -1 for grey.
    };

    /// On screen, `frame` is first filled with `ground`, which may be transparent.
    void paint(QPainter& painter, const std::vector<Dot>& dots, const QRect& frame, const QColor& ground,
               bool exporting);

private:
    QImage canvas_;
};

}  // namespace lexiscope
