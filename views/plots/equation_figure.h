#pragma once

#include "core/base/equation.h"
#include "core/queries/language/gates.h"
#include "views/plots/figure.h"
#include "views/plots/heat_map.h"

class QSvgRenderer;

namespace lexiscope {

/// One of the pictures of resources/equations, with numbers written into its slots.
class TypesetEquation {
public:
    /// An equation without a name draws nothing.
    explicit TypesetEquation(Equation equation = {});
    /// Returns the equation whose plain text this is. It has no name if none has been typeset.
    static Equation withText(const std::string& text);

    bool isEmpty() const { return equation_.name.empty(); }
    /// Returns the equation as plain text, with its numbers.
    QString text() const;
    /// Returns the size of the picture when its letters are `em` pixels high.
    QSizeF size(double em) const;
    /// Draws the equation in the middle of the box, with letters of `em` pixels or as large as fit.
    void paint(QPainter& painter, const QRectF& box, double em) const;

private:
    QSvgRenderer& picture() const;

    Equation equation_;
    QString file_;
};

/// An equation in large type.
class EquationFigure : public PaintedFigure {
public:
    /// `largest` is the nominal size of its letters where there is room.
    explicit EquationFigure(int largest = 30);

    void setEquation(const Equation& equation);
    const TypesetEquation& equation() const { return typeset_; }

    void paintFigure(QPainter& painter, QSize size) override;
    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

private:
    int largest_;
    TypesetEquation typeset_;
};

}  // namespace lexiscope
