#pragma once

#include <QColor>
#include <QFont>
#include <QIcon>

namespace lexiscope {

/// The colours and sizes of everything on screen. resources/theme.qss applies them to Qt's own widgets.
struct Theme {
    /// While presenting, no text is smaller than `leastPresentedSize`, which is 18 pixels at `leastPresentedScale`.
    static constexpr int leastPresentedSize = 14;
    static constexpr double leastPresentedScale = 1.3;

    bool dark = false;
    double scale = 1;
    QColor window, surface, border, text, muted, faint, accent, onAccent, soft, warning, danger, mark, good;

    /// Returns the colour at an index of the run palette.
    QColor runColour(int index) const;
    /// Returns `colour` mixed into the surface colour, pale enough to put text on.
    QColor tint(const QColor& colour, double strength = 0.18) const;
    /// Maps [−1, 1] to a diverging scale from orange to blue, whose lightness changes evenly from zero.
    QColor heat(double value) const;
    /// Returns grey for layer 0 (the embeddings), and deeper blues for higher layers.
    QColor layerColour(size_t layer, size_t layers) const;

    bool presenting() const { return scale > 1; }
    /// Returns the height in pixels of type of a nominal size.
    int textSize(int size) const { return dp(presenting() ? std::max(size, leastPresentedSize) : size); }
    QFont font(int size, QFont::Weight weight = QFont::Normal) const;
    /// Returns the width in pixels of one line of text.
    double textWidth(const QString& text, int size, QFont::Weight weight = QFont::Normal) const;
    /// Returns the least distance in pixels between two lines of text.
    double lineHeight(int size) const { return 1.2 * textSize(size); }
    /// Converts a length to pixels at the current scale, which grows when presenting.
    int dp(double length) const { return qRound(length * scale); }
};

const Theme& theme();

/// Returns the bytes of one of the program's resources, such as ":/theme.qss".
QByteArray resource(const QString& path);

/// Changes the theme. New colours restyle the whole application, and widgets that paint themselves get a StyleChange
/// event. A new scale restyles nothing until applyScale(), since a stall would grow with every page that has been
/// opened.
void applyTheme(bool dark, double scale = 1);
/// Gives a widget, and whatever is put into it, the type size of the current theme.
void applyScale(QWidget& widget);

/// An icon of resources/icons in the theme's colours.
QIcon themedIcon(const QString& name);

}  // namespace lexiscope
