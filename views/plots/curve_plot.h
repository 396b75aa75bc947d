#pragma once

#include <QResizeEvent>
#include <map>
#include <optional>
#include <vector>

#include "views/plots/plot.h"

namespace lexiscope {

struct CurveData {
    enum class Style {
        Line,
        Dashed,     ///< Reserved for metrics on the training set.
        Reference,  ///< A finely dotted line, for a law or a baseline.
        Faint,      ///< Raw points behind a smoothed line, or one seed behind their mean.
        Level,      ///< A line across the plot at the height of its one point.
        Dotted,     ///< A line with a dot at each point.
    };
    struct Series {
        QString label;  ///< Written beside the line's end.
        QColor colour;
        QList<QPointF> points;  ///< Points that are not finite are left out.
        Style style = Style::Line;
    };
    /// The area between two curves.
    struct Band {
        QColor colour;
        QList<QPointF> lower;
        QList<QPointF> upper;
    };
    /// A named point.
    struct Note {
        QPointF at;
        QString text;
    };

    QString title;
    QString xTitle;
    QString yTitle;
    bool logX = false;
    bool logY = false;
    double xAtLeast = 0;  ///< The least extent of the x axis, so that a growing curve does not rescale it.
    double yAtLeast = 0;  ///< If it is above 0, a linear y axis reaches from 0 to at least this.
    std::vector<Series> series;
    std::vector<Band> bands;
    std::vector<Note> notes;
};

/// A line plot that labels each series at its end, in place of a legend. Where there are too many to tell apart by
/// colour, each also gets a marker of its own. The line under the pointer, or whose label is, stands out.
class CurvePlot : public Plot {
public:
    CurvePlot();

    void setData(CurveData curves);

protected:
    void restyle() override;
    void paintOverlay(QPainter& painter, bool exporting) override;

    bool eventFilter(QObject* watched, QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    struct EndLabel {
        double height;
        size_t series;
    };

    void scaleAxes();
    /// Returns a series' points in pixels. A level line spans the plot.
    QPolygonF lineOf(size_t series) const;
    /// Returns the labels that have room, from the top down. If some must go, they are those in the middle.
    std::vector<EndLabel> endLabels() const;
    std::optional<size_t> seriesNear(QPointF pixel) const;
    QPointF pixelOf(QPointF point) const;
    void paintEndLabels(QPainter& painter) const;

    CurveData curves_;
    std::vector<int> markers_;  ///< For each series, an index into the markers' shapes, or -1 for none.
    std::optional<size_t> hovered_;
};

}  // namespace lexiscope
