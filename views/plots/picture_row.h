#pragma once

#include <QImage>

#include "views/plots/figure.h"

namespace lexiscope {

/// Pictures of one size side by side, with one pixel marked in each. A click or an arrow key picks another.
class PictureRow : public PaintedFigure {
    Q_OBJECT

public:
    struct Panel {
        QString title;
        QImage image;
        int frame = 0;  ///< The side of a square around the marked pixel; 0 for none.
    };

    PictureRow();
    void setPanels(std::vector<Panel> panels, QPoint marked);
    /// Returns the rectangle of a panel's picture in a figure of that size.
    QRectF placeOf(size_t panel, QSize size) const;
    void paintFigure(QPainter& painter, QSize size) override;
    QSize minimumSizeHint() const override { return {300, 140}; }

Q_SIGNALS:
    void picked(QPoint pixel);

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    std::vector<Panel> panels_;
    QPoint marked_;
};

}  // namespace lexiscope
