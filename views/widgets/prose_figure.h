#pragma once

#include "views/plots/figure.h"

namespace lexiscope {

/// Running text that wraps at the figure's width. The wheel and the arrow keys scroll it.
class ProseFigure : public PaintedFigure {
public:
    ProseFigure();
    /// `closing` is a token, such as <|im_end|>, that follows the text on a tile in the run's colour. It may be empty.
    void setText(const QString& text, const QString& closing, int colour);
    void paintFigure(QPainter& painter, QSize size) override;

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    void scrollBy(double lines);

    QString text_;
    QString closing_;
    int colour_ = 0;
    double first_ = 0;  ///< The first line that is shown.
    int hidden_ = 0;    ///< How many lines did not fit, as last drawn.
};

}  // namespace lexiscope
