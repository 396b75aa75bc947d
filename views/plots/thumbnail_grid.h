#pragma once

#include "views/plots/heat_map.h"

namespace lexiscope {

struct Thumbnail {
    HeatData heat;
    QString name;   ///< Read by screen readers, and shown as a tool tip.
    QString label;  ///< Written under the thumbnail.
    bool crossed = false;
};

/// Small heat maps to pick from, by a click or the arrow keys.
class ThumbnailGrid : public PaintedFigure {
    Q_OBJECT

public:
    ThumbnailGrid();
    /// If `columns` is positive, rows and columns are numbered. If it is 0, the thumbnails form a scrolling ranked
    /// list. With a `group` above 1, a bar joins each run of that many numbered columns.
    void setThumbnails(std::vector<Thumbnail> thumbnails, int columns, int group = 1);
    void setCurrent(int index);
    void paintFigure(QPainter& painter, QSize size) override;

Q_SIGNALS:
    void picked(int index);

protected:
    bool event(QEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void arrange(QSize size);
    QRectF boxOf(int index) const;
    std::optional<int> indexAt(QPointF point) const;
    void paintNumbers(QPainter& painter) const;

    std::vector<Thumbnail> thumbnails_;
    bool numbered_ = true;
    int group_ = 1;
    int current_ = -1;
    // The geometry as last drawn.
    int columns_ = 1;
    int bankRows_ = 1;  ///< Numbered rows that would be too small in one stack continue in further banks to the right.
    double bankPitch_ = 0;
    int first_ = 0;
    int end_ = 0;
    QPointF origin_;
    QSizeF pitch_;
    double side_ = 0;
};

}  // namespace lexiscope
