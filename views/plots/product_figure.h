#pragma once

#include <QKeyEvent>
#include <QMouseEvent>

#include "views/plots/equation_figure.h"

namespace lexiscope {

/// A product written out factor by factor, each under its name. A click or an arrow key picks a factor.
class ProductFigure : public PaintedFigure {
    Q_OBJECT

public:
    struct Factor {
        QString name;
        QString value;
        Equation fraction;  ///< Shown in place of the value, if there is one.
    };

    ProductFigure();

    /// `current` is negative if no factor is chosen.
    void setProduct(std::vector<Factor> factors, QString result, int current);
    void paintFigure(QPainter& painter, QSize size) override;

Q_SIGNALS:
    void picked(int factor);

protected:
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    /// Lays out the first `count` factors and then the result, and returns whether they fit.
    bool arrange(QSize size, int type, size_t count);

    std::vector<Factor> factors_;
    QString result_;
    int current_ = -1;
    std::vector<QRectF> boxes_;  ///< As last drawn. The last one holds the result.
};

}  // namespace lexiscope
