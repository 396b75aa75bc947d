#pragma once

#include <QStringList>
#include <QWidget>

namespace lexiscope::test {

/// What a reader would see in a window, found by looking at every widget and recording what the figures draw.
struct Legibility {
    /// Text under `leastPixels` is a fault.
    explicit Legibility(QWidget& window, int leastPixels = 0);

    /// Text that is clipped, overlapping or too small, empty cards, and command-line flags.
    QStringList faults;
    /// Every piece of text that can be read in full.
    QStringList texts;

    /// Returns whether the words are on show as whole words, in any case.
    bool shows(const QString& words) const;
};

}  // namespace lexiscope::test
