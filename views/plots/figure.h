#pragma once

#include <QWidget>

#include <QPainter>
#include <QPicture>
#include <functional>

#include "core/base/files.h"
#include "core/base/table.h"

namespace lexiscope {

/// What a card shows: something that can draw itself on any device and give its data as a table.
class Figure : public QWidget {
public:
    /// Draws the figure at the origin, as vector graphics if the device supports them.
    virtual void paintFigure(QPainter& painter, QSize size) = 0;
    virtual QSize exportSize() const { return size(); }

    std::function<Table()> table = [] { return Table(); };
};

/// A figure whose only drawing code is paintFigure.
class PaintedFigure : public Figure {
public:
    /// `minimum` is the smallest useful size, in the units of Theme::dp().
    explicit PaintedFigure(QSize minimum = {}) : minimum_(minimum) {}
    QSize minimumSizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QSize minimum_;
};

/// A figure under its title and caption, for a hand-out.
struct Plate {
    Plate(Figure& figure, QSize inner, const QString& title, const QString& caption);
    /// `painting` draws within `whole`, on any device.
    Plate(QSize whole, std::function<void(QPainter&)> painting) : size(whole), paint(std::move(painting)) {}

    QByteArray svg() const;

    QSize size;
    std::function<void(QPainter&)> paint;
};

/// Plays a recorded drawing without the scaling by which QPicture would allow for the device's resolution.
void playAtOwnSize(QPainter& painter, QPicture& picture);

/// Draws one line of plain text, shortened with an ellipsis if it does not fit the box.
void drawLine(QPainter& painter, const QRectF& box, const QString& text, const QFont& font, const QColor& colour,
              Qt::Alignment alignment = Qt::AlignLeft, Qt::TextElideMode elide = Qt::ElideRight);

/// Returns a unit step in the direction of an arrow key (y grows downwards), or (0, 0) for any other key.
QPoint arrowStep(const QKeyEvent& event);
/// Returns 1 for the key + or =, -1 for the key −, and 0 for any other.
int plusMinusStep(const QKeyEvent& event);

/// Formats a probability with three decimals, or in scientific notation below 0.001.
QString probabilityText(double probability);

/// Returns the token with control characters and byte tokens made readable, and spaces too if it is all white space.
QString visibleToken(std::string_view token);

}  // namespace lexiscope
