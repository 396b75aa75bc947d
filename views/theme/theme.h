#pragma once

#include <QColor>
#include <QFont>
#include <QIcon>

namespace lexiscope {

/// The colours and sizes of everything on screen. resources/theme.qss applies them to Qt's own widgets.
struct Theme {
    bool dark = false;
    double scale = 1;
    QColor window, surface, border, text, muted, faint, accent, onAccent, soft, warning, danger, mark, good;

    /// The colour at a run's place in the palette, which starts with Okabe and Ito's.
    QColor runColour(int place) const;
    /// `colour` mixed into the surface, pale enough to put text on.
    QColor tint(const QColor& colour, double strength = 0.18) const;
    /// Blue up to 1 and orange down to −1, with lightness changing evenly from zero.
    QColor heat(double value) const;
    /// Grey for the input of a model, and then ever deeper blues.
    QColor layerColour(size_t layer, size_t layers) const;

    QFont font(int size, QFont::Weight weight = QFont::Normal) const;
    /// A length that grows when presenting.
    int dp(double length) const { return qRound(length * scale); }
};

const Theme& theme();

/// Restyles the whole application. Widgets that paint themselves get a StyleChange event.
void applyTheme(bool dark, double scale = 1);

/// An icon of resources/icons in the theme's colours.
QIcon themedIcon(const QString& name);

}  // namespace lexiscope
