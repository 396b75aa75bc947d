#pragma once

#include <QKeyEvent>
#include <QMouseEvent>
#include <optional>

#include "views/plots/figure.h"

namespace lexiscope {

/// Named values as bars to either side of zero. Bars that do not fit in one column continue in the next, up to a limit.
class SignedBars : public PaintedFigure {
    Q_OBJECT

public:
    struct Bar {
        QString name;
        double value;   ///< An infinite value fills its side.
        QColor colour;  ///< If it is invalid, the sign chooses blue or orange.
    };

    explicit SignedBars(int mostColumns = 1) : PaintedFigure({200, 90}), mostColumns_(mostColumns) {}

    /// Bars can be picked only if `current` is given.
    void setBars(std::vector<Bar> bars, int decimals, std::optional<int> current = std::nullopt);
    /// Sets a line above the bars, which tells them from others on the same card.
    void setHeading(const QString& heading) { heading_ = heading; }
    void paintFigure(QPainter& painter, QSize size) override;

Q_SIGNALS:
    void picked(int bar);

protected:
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    QString numberOf(const Bar& bar) const;
    void arrange(QSize size);

    int mostColumns_;
    QString heading_;
    std::vector<Bar> bars_;
    int decimals_ = 2;
    std::optional<int> current_;
    std::vector<QRectF> rows_;  ///< As last drawn.
};

}  // namespace lexiscope
