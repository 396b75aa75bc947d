#pragma once

#include <optional>
#include <string>
#include <vector>

#include "views/plots/figure.h"

namespace lexiscope {

struct TokenRow {
    struct Tile {
        std::string token;
        QString detail;       ///< Written small beside it.
        int colour = -1;      ///< A run's colour, or -1 for a plain tile.
        double strength = 0;  ///< Of that colour, from 0 to 1.
    };

    QString heading;  ///< A line above the tiles. Rows without one are numbered.
    std::vector<Tile> tiles;
    bool headingBeside = false;  ///< For a short one.
    bool bare = false;           ///< With neither heading nor number.
};

/// Tokens as tiles that flow like text, a row at a time. Tiles can be picked by a click or the arrow keys.
class TokenStrip : public PaintedFigure {
    Q_OBJECT

public:
    /// A row (y) and a tile in it (x).
    using Index = QPoint;

    TokenStrip();
    /// With a `current` place, the strip can be picked from.
    void setRows(std::vector<TokenRow> rows, std::optional<Index> current = std::nullopt);
    void setZoom(double zoom) { zoom_ = zoom; }
    void paintFigure(QPainter& painter, QSize size) override;
    QSize minimumSizeHint() const override;
    QSize exportSize() const override;

Q_SIGNALS:
    void picked(int row, int tile);

protected:
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    void paintTile(QPainter& painter, const QRectF& box, const TokenRow::Tile& tile, bool current) const;
    void scrollBy(double pixels);

    std::vector<TokenRow> rows_;
    std::optional<Index> current_;
    std::vector<std::pair<QRectF, Index>> boxes_;  ///< As last drawn.
    bool revealing_ = false;                       ///< The current tile is new, and must be scrolled to.
    double zoom_ = 1;
    double scroll_ = 0;
    double hidden_ = 0;  ///< How much taller than the strip its contents are.
    double used_ = 0;    ///< Their height, as last drawn.
};

}  // namespace lexiscope
