#pragma once

#include <QWidget>

#include <functional>

#include "core/base/files.h"
#include "core/base/table.h"

namespace lexiscope {

/// What a card shows: something that can draw itself on any device and give its data as a table.
class Figure : public QWidget {
public:
    /// Draws at the origin, in vectors where the device has them.
    virtual void paintFigure(QPainter& painter, QSize size) = 0;
    virtual QSize exportSize() const { return size(); }

    std::function<Table()> table = [] { return Table(); };
};

/// A figure whose only drawing code is paintFigure.
class PaintedFigure : public Figure {
protected:
    void paintEvent(QPaintEvent* event) override;
};

/// A figure under its title and caption, ready for any device.
struct Plate {
    Plate(Figure& figure, QSize inner, const QString& title, const QString& caption);
    QByteArray svg() const;

    QSize size;
    std::function<void(QPainter&)> paint;
};

/// Writes the figure under a title and a caption, as the file's suffix says: svg, pdf or png, or csv or tex for its
/// data.
void exportFigure(Figure& figure, const QString& title, const QString& caption, const Path& path);

/// One line of plain text in the pen and font given, shortened with an ellipsis if it does not fit.
void drawLine(QPainter& painter, const QRectF& box, const QString& text, const QFont& font, const QColor& colour,
              Qt::Alignment alignment = Qt::AlignLeft, Qt::TextElideMode elide = Qt::ElideRight);

/// One step in the direction of an arrow key, or none for another key.
QPoint arrowStep(const QKeyEvent& event);

/// Three decimals, or a power of ten if that would show nothing.
QString probabilityText(double probability);

/// A token with its spaces and control characters made visible, if it has nothing else.
QString visibleToken(std::string_view token);

}  // namespace lexiscope
