#pragma once

#include <QPolygonF>

#include <optional>
#include <vector>

#include "views/plots/plot.h"
#include "views/plots/point_cloud.h"

namespace lexiscope {

struct ScatterData {
    struct Mark {
        size_t point;
        bool strong;
    };
    struct Line {
        QPointF from;
        QPointF to;
        Qt::PenStyle style;
    };
    struct Axes {
        QString x;
        QString y;
        bool powersOfTen = false;  ///< Each x is the logarithm of a count.
    };

    std::vector<QPointF> points;  ///< Earlier ones are labelled first.
    std::function<QString(size_t)> label;
    std::vector<Mark> marks;
    std::vector<Line> lines;
    /// A location that is not one of the points, and its name. It is drawn as a ring.
    std::optional<std::pair<QPointF, QString>> target;
    int colour = 0;
    std::vector<int> colours;  ///< One for each point, or none.
    std::optional<Axes> axes;  ///< Without axes, x and y have the same scale.
    QRectF home;               ///< What the view shows until the user moves it.

    bool labelsMarksOnly = false;  ///< Whether other points are named only under the pointer.

    QRectF bounds() const { return QPolygonF(QList<QPointF>(points.begin(), points.end())).boundingRect(); }
};

/// A cloud of named points. Drag or use the arrow keys to pan, scroll or press + and - to zoom, and double-click or
/// press 0 to go back. Shift and a drag circle some points; Enter circles those in view.
class ScatterPlot : public Plot {
    Q_OBJECT

public:
    ScatterPlot();

    /// With `keepView`, any panning and zooming by the user is kept.
    void setData(ScatterData cloud, bool keepView);
    QPointF pixelOf(size_t point) const;
    QRectF view() const;
    /// The boxes of the labels last drawn.
    const std::vector<QRectF>& labelBoxes() const { return labelBoxes_; }

Q_SIGNALS:
    void picked(size_t point);
    void circled(const std::vector<size_t>& points);

protected:
    void paintOverlay(QPainter& painter, bool exporting) override;
    void keyPressEvent(QKeyEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void showAxes();
    void applyView();
    QTransform toPixels() const;
    std::optional<size_t> pointNear(QPointF pixel) const;
    void circle(const QPolygonF& pixels);
    /// Extends the lasso, and returns whether it consumed the event.
    bool followLasso(const QMouseEvent& mouse);
    void paintLabels(QPainter& painter, const std::vector<size_t>& visible);

    ScatterData cloud_;
    bool atHome_ = true;
    std::optional<size_t> hovered_;
    QPointF pressedAt_;
    QPolygonF lasso_;
    PointCloud dots_;
    std::vector<QRectF> labelBoxes_;
};

}  // namespace lexiscope
