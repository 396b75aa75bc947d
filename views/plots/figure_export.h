#pragma once

#include <QByteArray>
#include <QImage>
#include <array>

#include "views/plots/figure.h"

namespace lexiscope {

/// A shape in which a figure is exported.
struct FigureShape {
    const char* name;
    const char* label;
    QSize
        size;  ///< In the units of Theme::dp(). The smaller it is, the larger the type. Empty keeps the size on screen.
    double inches;  ///< The width of the PDF, or 0 for the size on screen.
};

constexpr std::array<FigureShape, 3> figureShapes{{{"slide", "Slide, 16:9", {800, 450}, 10},
                                                   {"column", "Paper column, 4:3", {440, 330}, 3.3},
                                                   {"screen", "As on screen", {}, 0}}};

/// Throws UsageError for an unknown name.
const FigureShape& figureShapeNamed(std::string_view name);

/// A figure's drawing without the figure, so that another thread can turn it into a file.
class RecordedFigure {
public:
    /// Lays the figure out in the shape, records it, and gives it back its size.
    RecordedFigure(Figure& figure, const FigureShape& shape);

    QSize size() const { return size_; }
    QImage image(int width = 1920) const;
    /// Writes SVG, PDF or PNG, as the file's suffix says.
    void write(const Path& path) const;

private:
    void paint(QPainter& painter) const;

    QSize size_;
    double inches_;
    QColor ground_;
    QByteArray drawing_;
};

/// Returns whether the file's suffix asks for a figure's data, as CSV or a LaTeX table.
bool namesTableFile(const Path& path);
void writeTableFile(const Table& table, const Path& path);

}  // namespace lexiscope
