#pragma once

#include <vector>

#include "views/plots/plot.h"

namespace lexiscope {

struct CurveData {
    struct Series {
        QString label;  ///< Written beside the line's end.
        QColor colour;
        QList<QPointF> points;
        bool dashed = false;
    };
    /// A named point.
    struct Note {
        QPointF at;
        QString text;
    };

    QString xTitle;
    QString yTitle;
    bool logarithmic = false;  ///< On both axes.
    double xAtLeast = 0;       ///< So that a growing curve does not rescale its axis.
    std::vector<Series> series;
    std::vector<Note> notes;
};

/// Lines, labelled directly.
class CurvePlot : public Plot {
public:
    void setData(CurveData curves);

protected:
    void restyle() override;
    void paintOverlay(QPainter& painter, bool exporting) override;

private:
    CurveData curves_;
};

}  // namespace lexiscope
