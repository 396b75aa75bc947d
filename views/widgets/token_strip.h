#pragma once

#include <optional>
#include <string>
#include <vector>

#include "views/plots/figure.h"

namespace lexiscope {

struct TokenRow {
    struct Tile {
        std::string token;
        QString detail;       ///< Written small beside the token.
        int colour = -1;      ///< A run's colour, or -1 for a plain tile.
        double strength = 0;  ///< The intensity of the colour, from 0 to 1.
    };

    QString heading;  ///< A line above the tiles. Rows without one are numbered.
    std::vector<Tile> tiles;
    bool headingBeside = false;  ///< Puts a short heading left of the tiles.
    bool bare = false;           ///< Omits both the heading and the number.
};

/// Tokens as tiles that flow like text, a row at a time. Tiles can be picked by a click or the arrow keys.
class TokenStrip : public PaintedFigure {
    Q_OBJECT

public:
    /// A row (y) and a tile in it (x).
    using Index = QPoint;

    TokenStrip();
    /// Tiles can be picked only if `current` is given.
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
    double used_ = 0;    ///< The height of the contents, as last drawn.
};

}  // namespace lexiscope
