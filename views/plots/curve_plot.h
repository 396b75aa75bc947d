#pragma once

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
    std::vector<Series> series;
    std::vector<Band> bands;
    std::vector<Note> notes;
};

/// A line plot that labels each series at its end, in place of a legend.
class CurvePlot : public Plot {
public:
    void setData(CurveData curves);

protected:
    void restyle() override;
    void paintOverlay(QPainter& painter, bool exporting) override;

private:
    void scaleAxes();
    QPointF pixelOf(QPointF point) const;
    void paintEndLabels(QPainter& painter) const;

    CurveData curves_;
};

}  // namespace lexiscope
