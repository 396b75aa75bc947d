#include "views/plots/figure_export.h"

#include <QBuffer>
#include <QPageSize>
#include <QPainter>
#include <QPdfWriter>
#include <algorithm>

#include "core/base/error.h"
#include "core/base/strings.h"
#include "views/theme/theme.h"

namespace lexiscope {
namespace {

QString suffixOf(const Path& path) {
    return qString(path.extension().string()).toLower();
}

}  // namespace

const FigureShape& figureShapeNamed(std::string_view name) {
    const auto* found = std::ranges::find(figureShapes, name, &FigureShape::name);
    if (found == figureShapes.end())
        throw UsageError("There is no shape {}. Choose from slide, column, screen.", inQuotes(name));
    return *found;
}

RecordedFigure::RecordedFigure(Figure& figure, const FigureShape& shape)
    : inches_(shape.inches), ground_(theme().surface) {
    const int margin = theme().dp(12);
    const QSize margins(2 * margin, 2 * margin);
    const QSize onScreen = figure.size();
    if (!shape.size.isEmpty()) figure.resize(shape.size * theme().scale - margins);
    const QSize inner = shape.size.isEmpty() ? figure.exportSize() : figure.size();
    size_ = inner + margins;
    if (inches_ == 0) inches_ = size_.width() / 96.0;
    QPicture picture;
    QPainter painter(&picture);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(margin, margin);
    figure.paintFigure(painter, inner);
    painter.end();
    drawing_ = QByteArray(picture.data(), picture.size());
    figure.resize(onScreen);
    figure.update();
}

void RecordedFigure::paint(QPainter& painter) const {
    painter.fillRect(QRect({}, size_), ground_);
    QPicture picture;
    picture.setData(drawing_.data(), drawing_.size());
    playAtOwnSize(painter, picture);
}

QImage RecordedFigure::image(int width) const {
    const double scale = 1.0 * width / size_.width();
    QImage result(size_ * scale, QImage::Format_RGB32);
    result.fill(ground_);
    QPainter painter(&result);
    painter.scale(scale, scale);
    paint(painter);
    return result;
}

void RecordedFigure::write(const Path& path) const {
    const QString suffix = suffixOf(path);
    if (suffix == ".svg")
        return writeFile(path, Plate(size_, [this](QPainter& painter) { paint(painter); }).svg().toStdString());
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    if (suffix == ".pdf") {
        QPdfWriter pdf(&buffer);
        pdf.setResolution(96);
        const double scale = 96 * inches_ / size_.width();
        pdf.setPageSize(QPageSize(QSizeF(size_) * scale * 72 / 96, QPageSize::Point, {}, QPageSize::ExactMatch));
        pdf.setPageMargins({});
        QPainter painter(&pdf);
        painter.scale(scale, scale);
        paint(painter);
    } else if (suffix == ".png") {
        image().save(&buffer, "PNG");
    } else {
        throw Error("{} must end in .svg, .pdf, .png, .csv or .tex.", path.string());
    }
    writeFile(path, buffer.data().toStdString());
}

bool namesTableFile(const Path& path) {
    return suffixOf(path) == ".csv" || suffixOf(path) == ".tex";
}

void writeTableFile(const Table& table, const Path& path) {
    // The byte-order mark tells Excel that the file is UTF-8.
    writeFile(path, suffixOf(path) == ".csv" ? "\xEF\xBB\xBF" + table.toCsv() : table.toLatex());
}

}  // namespace lexiscope
