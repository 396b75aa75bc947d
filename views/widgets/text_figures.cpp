#include "views/widgets/text_figures.h"

#include <QPainter>

#include "core/base/strings.h"
#include "views/theme/theme.h"

namespace lexiscope {

namespace {

/// Shortens text by whole words where it has them.
QString elidedAtWord(const QString& text, Qt::TextElideMode mode, double width) {
    QString cut = QFontMetricsF(theme().font(13)).elidedText(text, mode, width);
    if (cut == text || cut.count(' ') < 2) return cut;
    return mode == Qt::ElideLeft ? "…" + cut.mid(cut.indexOf(' ')) : cut.left(cut.lastIndexOf(' ')) + " …";
}

}  // namespace

ConcordanceFigure::ConcordanceFigure() {
    table = [this] { return found_.table(); };
}

void ConcordanceFigure::setUses(Concordance uses, int colour) {
    found_ = std::move(uses);
    colour_ = colour;
    setAccessibleDescription(qString(table().toText()));
    update();
}

QSize ConcordanceFigure::minimumSizeHint() const {
    return {200, theme().dp(2 * 25)};
}

void ConcordanceFigure::paintFigure(QPainter& painter, QSize size) {
    const Theme& look = theme();
    const double pitch = look.dp(25);
    const QFont strong = look.font(13, QFont::DemiBold);
    const size_t rows = std::min(found_.uses.size(), static_cast<size_t>(size.height() / pitch));
    for (size_t row = 0; row < rows; ++row) {
        const Use& use = found_.uses[row * found_.uses.size() / rows];
        const double middle = std::min(size.width() / 2.0, QFontMetricsF(strong).horizontalAdvance(qString(use.match)));
        const QRectF left(0, static_cast<double>(row) * pitch, (size.width() - middle) / 2, pitch);
        // The non-breaking space keeps the gap that right alignment would trim.
        QString before = elidedAtWord(qString(use.left), Qt::ElideLeft, left.width());
        if (before.endsWith(' ')) before.back() = QChar::Nbsp;
        drawLine(painter, left, before, look.font(13), look.muted, Qt::AlignRight, Qt::ElideLeft);
        drawLine(painter, {left.topRight(), QSizeF(middle, pitch)}, qString(use.match), strong,
                 look.runColour(colour_));
        drawLine(painter, left.translated(left.width() + middle, 0),
                 elidedAtWord(qString(use.right), Qt::ElideRight, left.width()), look.font(13), look.muted);
    }
}

LinesFigure::LinesFigure() : PaintedFigure({160, 80}) {
    table = [this] {
        Table rows{{"Sentence"}};
        for (const std::string& line : lines_) rows.rows.push_back({line});
        return rows;
    };
}

void LinesFigure::setLines(Words lines, size_t total) {
    lines_ = std::move(lines);
    total_ = total;
    setAccessibleDescription(qString(join(lines_, "\n")));
    update();
}

void LinesFigure::paintFigure(QPainter& painter, QSize size) {
    const Theme& look = theme();
    const double pitch =
        std::clamp<double>(size.height() / std::max<double>(1, lines_.size()), 1.1 * look.textSize(13), look.dp(28));
    const auto room = static_cast<size_t>(size.height() / pitch + 0.01);
    const size_t shown = total_ <= room ? lines_.size() : std::min(lines_.size(), std::max<size_t>(room, 1) - 1);
    const double left = look.textWidth("00", 12) + look.dp(8);
    for (size_t i = 0; i < shown; ++i) {
        const QRectF line(0, static_cast<double>(i) * pitch, size.width(), pitch);
        drawLine(painter, {line.topLeft(), QSizeF(left - look.dp(7), pitch)}, QString::number(i + 1), look.font(12),
                 look.muted, Qt::AlignRight);
        drawLine(painter, line.adjusted(left, 0, 0, 0), qString(lines_[i]), look.font(13), look.text);
    }
    if (shown < total_)
        drawLine(painter, {left, static_cast<double>(shown) * pitch, size.width() - left, pitch},
                 qString(fmt::format("and {} more", withCommas(total_ - shown))), look.font(12), look.muted);
}

StatTiles::StatTiles() : PaintedFigure({560, 50}) {
    table = [this] { return row_; };
}

void StatTiles::setRow(Table row) {
    row_ = std::move(row);
    setAccessibleDescription(qString(row_.toText()));
    update();
}

void StatTiles::paintFigure(QPainter& painter, QSize size) {
    const Theme& look = theme();
    for (size_t i = 0; i < row_.columns.size(); ++i) {
        const double pitch = size.width() / static_cast<double>(row_.columns.size());
        const QRectF box(static_cast<double>(i) * pitch, look.dp(2), pitch, look.dp(28));
        drawLine(painter, box, qString(row_.rows.front()[i].text), look.font(20, QFont::DemiBold), look.text);
        drawLine(painter, box.translated(0, look.dp(22)), qString(row_.columns[i]), look.font(12), look.muted);
    }
}

}  // namespace lexiscope
