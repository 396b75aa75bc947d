#include "views/plots/share_bars.h"

#include <QKeyEvent>
#include <QPainter>

#include <algorithm>
#include <numeric>

#include "views/theme/theme.h"

namespace lexiscope {

ShareBars::ShareBars() {
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
}

void ShareBars::setRows(std::vector<ShareRow> rows, QStringList layers, int current) {
    rows_ = std::move(rows);
    layers_ = std::move(layers);
    current_ = current;
    QStringList spoken;
    for (const ShareRow& row : rows_) {
        spoken << row.name;
        for (const double share : row.shares) spoken.back() += ' ' + QString::number(share, 'f', 2);
    }
    setAccessibleDescription(spoken.join(", "));
    updateGeometry();
    update();
}

QSize ShareBars::minimumSizeHint() const {
    return {theme().dp(300), theme().dp(26 + 22 * std::max(3.0, static_cast<double>(rows_.size())))};
}

QRectF ShareBars::barOf(int row) const {
    return firstBar_.translated(0, row * pitch_);
}

QPointF ShareBars::borderAt(int row, size_t layer) const {
    const double* shares = rows_.at(row).shares.data();
    return {barOf(row).left() + barOf(row).width() * std::accumulate(shares, shares + layer + 1, 0.0),
            barOf(row).center().y()};
}

std::optional<int> ShareBars::rowAt(QPointF point) const {
    const int row = static_cast<int>(point.y() / pitch_);
    return point.y() >= 0 && row < std::ssize(rows_) ? std::optional(row) : std::nullopt;
}

std::optional<size_t> ShareBars::borderNear(QPointF point) const {
    const auto row = rowAt(point);
    std::optional<size_t> found;
    double best = theme().dp(8);
    for (size_t layer = 0; row && layer + 1 < rows_[*row].shares.size(); ++layer) {
        // If several borders coincide, take the one on the pointer's side.
        const double offset = point.x() - borderAt(*row, layer).x();
        if (std::abs(offset) > best || (std::abs(offset) == best && offset < 0)) continue;
        best = std::abs(offset);
        found = layer;
    }
    return found;
}

void ShareBars::paintRow(QPainter& painter, int index, double width) const {
    const Theme& look = theme();
    const ShareRow& row = rows_[index];
    const QRectF bar = barOf(index);
    const bool current = index == current_ && rows_.size() > 1;
    drawLine(painter, {0, bar.top(), bar.left() - look.dp(8), bar.height()}, row.name,
             look.font(13, current ? QFont::DemiBold : QFont::Normal), current ? look.accent : look.text);
    drawLine(painter, {bar.right(), bar.top(), width - bar.right(), bar.height()}, row.remark, look.font(12),
             row.altered ? look.mark : look.muted, Qt::AlignRight);
    for (size_t layer = 0; layer < row.shares.size(); ++layer) {
        const double end = borderAt(index, layer).x();
        const QRectF box(QPointF(end - bar.width() * row.shares[layer], bar.top()), QPointF(end - 1.5, bar.bottom()));
        if (box.width() <= 0) continue;
        const QColor colour = look.layerColour(layer, row.shares.size());
        const bool keyed = hasFocus() && index == current_ && layer == layer_ && !underMouse();
        painter.setPen(keyed || row.altered ? QPen(look.mark, keyed ? 2.5 : 1) : QPen(Qt::NoPen));
        painter.setBrush(colour);
        painter.drawRoundedRect(box, 4, 4);
        const QString share = QString::number(row.shares[layer], 'f', 2);
        QString spread = share;
        if (!row.spreads.empty())
            spread += " ± " + QString::number(row.spreads[layer], 'f', row.spreads[layer] < 0.005 ? 3 : 2);
        const QFont font = look.font(12, QFont::DemiBold);
        for (const QString& text : {spread, share, share.mid(1)}) {
            if (QFontMetricsF(font).horizontalAdvance(text) + 4 > box.width()) continue;
            drawLine(painter, box, text, font, qGray(colour.rgb()) > 130 ? QColor(0x1c2030) : QColor(Qt::white),
                     Qt::AlignHCenter);
            break;
        }
    }
}

void ShareBars::paintLegend(QPainter& painter, const QRectF& box) const {
    const Theme& look = theme();
    const QFont font = look.font(12);
    const qsizetype count = layers_.size();
    double left = box.left();
    for (qsizetype layer = 0; layer < count; ++layer) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(look.layerColour(layer, count));
        painter.drawRoundedRect(QRectF(left, box.center().y() - look.dp(5), look.dp(10), look.dp(10)), 2, 2);
        left += look.dp(12);
        if (count > 4 && layer > 0 && layer + 1 < count) continue;  // name only the ends of a deep model
        const QString name = count > 4 && layer > 0 ? QString("1 to %1").arg(layer) : layers_[layer];
        drawLine(painter, {left + look.dp(3), box.top(), box.right() - left, box.height()}, name, font, look.muted);
        left += QFontMetricsF(font).horizontalAdvance(name) + look.dp(20);
    }
}

void ShareBars::paintFigure(QPainter& painter, QSize size) {
    if (rows_.empty()) return;
    const Theme& look = theme();
    const double legend = look.dp(24);
    pitch_ = std::min<double>((size.height() - legend) / static_cast<double>(rows_.size()), look.dp(52));
    double names = 0;
    for (const ShareRow& row : rows_)
        names = std::max(names, QFontMetricsF(look.font(13, QFont::DemiBold)).horizontalAdvance(row.name));
    names = std::min(names + look.dp(14), size.width() * 0.45);
    firstBar_ = {names, 0.13 * pitch_, size.width() - names - look.dp(52), 0.74 * pitch_};
    for (int row = 0; row < std::ssize(rows_); ++row) paintRow(painter, row, size.width());
    paintLegend(painter, {names, static_cast<double>(rows_.size()) * pitch_, size.width() - names, legend});
}

void ShareBars::mousePressEvent(QMouseEvent* event) {
    const auto row = rowAt(event->position());
    held_ = borderNear(event->position());
    if (row && std::exchange(current_, *row) != *row) Q_EMIT picked(*row);
}

void ShareBars::mouseMoveEvent(QMouseEvent* event) {
    if (!held_ || current_ < 0 || current_ >= std::ssize(rows_) || *held_ + 1 >= rows_[current_].shares.size())
        return setCursor(borderNear(event->position()) ? Qt::SplitHCursor : Qt::PointingHandCursor);
    const size_t layer = *held_;
    std::vector<double> shares = rows_[current_].shares;
    const double shift = std::clamp((event->position().x() - borderAt(current_, layer).x()) / firstBar_.width(),
                                    -shares[layer], shares[layer + 1]);
    shares[layer] += shift;
    shares[layer + 1] -= shift;
    Q_EMIT moved(current_, shares);
}

void ShareBars::mouseReleaseEvent(QMouseEvent* /*event*/) {
    held_.reset();
}

void ShareBars::keyPressEvent(QKeyEvent* event) {
    const QPoint step = arrowStep(*event);
    const int change = plusMinusStep(*event);
    if (rows_.empty() || (step.isNull() && change == 0)) return PaintedFigure::keyPressEvent(event);
    const int row = std::clamp(current_ + step.y(), 0, static_cast<int>(rows_.size()) - 1);
    std::vector<double> shares = rows_[row].shares;
    layer_ = std::clamp<ptrdiff_t>(static_cast<ptrdiff_t>(layer_) + step.x(), 0, std::ssize(shares) - 1);
    update();
    if (row != current_) Q_EMIT picked(row);
    if (change == 0) return;
    const double rest = 1 - shares[layer_];
    const double own = std::clamp(shares[layer_] + 0.05 * change, 0.0, 1.0);
    for (double& share : shares)
        share = (1 - own) * (rest > 1e-9 ? share / rest : 1.0 / static_cast<double>(shares.size() - 1));
    shares[layer_] = own;
    Q_EMIT moved(row, shares);
}

}  // namespace lexiscope
