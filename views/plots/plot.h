#pragma once

#include "views/plots/figure.h"

class QCustomPlot;

namespace lexiscope {

/// A figure drawn by QCustomPlot in the theme's colours, with a layer of its own on top.
class Plot : public Figure {
public:
    void paintFigure(QPainter& painter, QSize size) override;
    QSize minimumSizeHint() const override { return {220, 120}; }

protected:
    Plot();

    QCustomPlot& plot() const { return *plot_; }
    void replotSoon();
    /// Applies the theme. An override must call this one.
    virtual void restyle();
    /// Draws over the plot, in pixels.
    virtual void paintOverlay(QPainter& painter, bool exporting) = 0;
    void changeEvent(QEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    class Overlay;
    QCustomPlot* plot_;
};

}  // namespace lexiscope
