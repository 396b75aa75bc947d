#include "views/plots/flow_graph.h"

#include <QPainter>
#include <QPainterPath>
#include <numeric>
#include <utility>

#include "views/theme/theme.h"

namespace lexiscope {
namespace {

constexpr int titleSize = 12;

void drawArrowhead(QPainter& painter, QPointF tip, QPointF direction) {
    const QPointF back = -theme().dp(5) * direction;
    const QPointF side = 0.55 * back.transposed();
    painter.save();
    painter.setBrush(painter.pen().color());
    painter.setPen(Qt::NoPen);
    painter.drawPolygon(QPolygonF{tip, tip + back + side, tip + back - side});
    painter.restore();
}

}  // namespace

void drawFlowArrow(QPainter& painter, QPointF from, QPointF to, double bend) {
    const QPointF end = to - QPointF(theme().dp(4), 0);
    const QPointF turn(std::max(from.x(), to.x() - bend), from.y());
    const double middle = (turn.x() + end.x()) / 2;
    QPainterPath path(from);
    path.lineTo(turn);
    path.cubicTo({middle, from.y()}, {middle, to.y()}, end);
    painter.setPen(QPen(theme().muted, 1.2));
    painter.strokePath(path, painter.pen());
    drawArrowhead(painter, to, {1, 0});
}

std::vector<size_t> FlowGraph::columns() const {
    std::vector<size_t> result(nodes.size());
    for (size_t i = 0; i < nodes.size(); ++i) {
        for (const size_t input : nodes[i].inputs) result[i] = std::max(result[i], result[input] + 1);
    }
    // A source with one reader stands just before it, so that its arrow crosses nothing.
    for (size_t i = 0; i < nodes.size(); ++i) {
        const auto reads = [i](const Node& node) { return std::ranges::count(node.inputs, i) > 0; };
        if (nodes[i].inputs.empty() && i > 0 && std::ranges::count_if(nodes, reads) == 1 &&
            nodes[i - 1].inputs.size() == 1)
            result[i] = result[std::ranges::find_if(nodes, reads) - nodes.begin()] - 1;
    }
    return result;
}

/// A box divides its lane among the boxes that read it, and a box that reads several joins their lanes. An arrow that
/// skips a column therefore passes no box.
std::vector<FlowGraph::Lane> FlowGraph::lanes() const {
    std::vector<double> branches(nodes.size());
    for (size_t i = nodes.size(); i-- > 0;) {
        branches[i] = std::max(1.0, branches[i]);
        if (!nodes[i].onStream && !nodes[i].inputs.empty()) branches[nodes[i].inputs.front()] += branches[i];
    }
    std::vector<Lane> result(nodes.size());
    for (size_t i = 0; i < nodes.size(); ++i) {
        if (nodes[i].onStream || nodes[i].inputs.empty()) result[i] = {0, 1};
        double top = result[i].top;
        for (size_t reader = i + 1; reader < nodes.size(); ++reader) {
            if (nodes[reader].onStream || std::ranges::count(nodes[reader].inputs, i) == 0) continue;
            const double bottom =
                std::min(result[i].bottom, top + (result[i].bottom - result[i].top) * branches[reader] / branches[i]);
            result[reader] = {std::min(result[reader].top, std::exchange(top, bottom)),
                              std::max(result[reader].bottom, bottom)};
        }
    }
    return result;
}

int FlowGraph::depth() const {
    const std::vector<size_t> column = columns();
    std::ptrdiff_t most = 0;
    for (const size_t each : column) most = std::max(most, std::ranges::count(column, each));
    return static_cast<int>(most) + (std::ranges::any_of(nodes, &Node::onStream) ? 1 : 0);
}

QStringList FlowGraph::linesOf(const Node& node, double height) const {
    if (shortened_ && !node.shortTitle.isEmpty()) return {node.shortTitle};
    const qsizetype space = node.title.lastIndexOf(' ');
    if (space < 0 || node.title.back().isDigit() || height < 2 * theme().lineHeight(titleSize) + 2) return {node.title};
    return {node.title.first(space), node.title.sliced(space + 1)};
}

void FlowGraph::arrange(const QRectF& area, double tallest) {
    const Theme& look = theme();
    const std::vector<size_t> column = columns();
    const bool hasStream = std::ranges::any_of(nodes, &Node::onStream);
    const double spacing = look.dp(4);
    const double twoLines = 2 * look.lineHeight(titleSize) + look.dp(4);
    const double stream = hasStream ? twoLines : 0;
    // The boxes above the stream may reach into its band, but not down to its line.
    const double upper = area.height() - (hasStream ? stream / 2 + look.dp(8) : 0);
    const std::vector<Lane> lane = lanes();
    const auto heightOf = [&](size_t i) {
        const double share =
            hasStream ? lane[i].bottom - lane[i].top : 1 / static_cast<double>(std::ranges::count(column, column[i]));
        if (nodes[i].adds || nodes[i].onStream) return nodes[i].adds ? look.dp(22) : stream;
        const double wanted = nodes[i].thumbnail.isNull() ? std::min<double>(tallest, twoLines + look.dp(24)) : tallest;
        return std::min(wanted, (upper + spacing) * share - spacing);
    };
    std::vector<double> widths;
    double spare = -1;
    for (int attempt = 0; attempt < 2 && spare < look.dp(16) * static_cast<double>(widths.size()); ++attempt) {
        shortened_ = attempt > 0;
        widths.assign(std::ranges::max(column) + 1, 0);
        for (size_t i = 0; i < nodes.size(); ++i) {
            double& width = widths[column[i]];
            for (const QString& line : linesOf(nodes[i], heightOf(i)))
                width = std::max(width, nodes[i].adds ? look.dp(22) : look.textWidth(line, titleSize) + look.dp(10));
        }
        spare = area.width() - std::reduce(widths.begin(), widths.end());
    }
    const auto count = static_cast<double>(widths.size());
    gap_ = std::clamp<double>(0.55 * spare / count, look.dp(6), look.dp(44));
    const double growth = std::min<double>((spare - gap_ * (count - 1)) / count, look.dp(40));
    std::vector<double> lefts{area.left() + (spare - gap_ * (count - 1) - growth * count) / 2};
    for (double& width : widths) lefts.push_back(lefts.back() + (width += growth) + gap_);

    boxes_.clear();
    // The boxes of a column stand in the order of their inputs, so that arrows do not cross.
    const auto placeOf = [&](size_t node) {
        double above = 0;
        for (size_t other = 0; other < nodes.size(); ++other) {
            const auto key = [&](size_t i) {
                return std::pair(nodes[i].inputs.empty() ? SIZE_MAX : nodes[i].inputs.front(), i);
            };
            above += column[other] == column[node] && key(other) < key(node) ? 1 : 0;
        }
        return above;
    };
    for (size_t i = 0; i < nodes.size(); ++i) {
        const double height = heightOf(i);
        const auto stacked = static_cast<double>(std::ranges::count(column, column[i]));
        QRectF box(0, 0, nodes[i].adds ? height : widths[column[i]], height);
        const double offset = hasStream ? (lane[i].top + lane[i].bottom - 1) / 2 * (upper + spacing)
                                        : (placeOf(i) - (stacked - 1) / 2) * (height + spacing);
        box.moveCenter({lefts[column[i]] + widths[column[i]] / 2,
                        nodes[i].onStream ? area.bottom() - stream / 2 : area.top() + upper / 2 + offset});
        boxes_.push_back(box);
    }
}

void FlowGraph::paintEdges(QPainter& painter) const {
    const Theme& look = theme();
    for (size_t i = 0; i < nodes.size(); ++i) {
        const QRectF to = boxes_[i];
        for (const size_t input : nodes[i].inputs) {
            const QRectF from = boxes_[input];
            const QPointF start(from.right(), from.center().y());
            const QPointF end(to.left(), to.center().y());
            if (nodes[i].onStream && nodes[input].onStream) {
                painter.setPen(QPen(look.tint(look.accent, 0.45), look.dp(5), Qt::SolidLine, Qt::FlatCap));
                painter.drawLine(start, end);
            } else if (nodes[i].onStream) {
                painter.setPen(QPen(look.muted, 1.2));
                painter.drawPolyline(QPolygonF{start, {to.center().x(), start.y()}, {to.center().x(), to.top() - 2}});
                drawArrowhead(painter, {to.center().x(), to.top()}, {0, 1});
            } else if (nodes[input].onStream) {
                const QPointF corner(from.center().x(), std::min(end.y(), from.top()));
                painter.setPen(QPen(look.muted, 1.2));
                painter.drawLine(QPointF(corner.x(), from.top()), corner);
                drawFlowArrow(painter, corner, end, gap_);
            } else {
                drawFlowArrow(painter, start, end, gap_);
            }
        }
        if (!nodes[i].loops) continue;
        const QRectF loop(to.center().x() - look.dp(12), to.top() - look.dp(11), look.dp(24), look.dp(22));
        painter.setPen(QPen(look.muted, 1.2));
        painter.drawArc(loop, 0, 180 * 16);
        drawArrowhead(painter, {loop.left(), to.top()}, {0, 1});
    }
}

void FlowGraph::paintNode(QPainter& painter, size_t index) const {
    const Theme& look = theme();
    const Node& node = nodes[index];
    const QRectF box = boxes_[index];
    const bool chosen = current == index;
    painter.setPen(chosen ? QPen(look.accent, 2) : QPen(node.onStream ? look.tint(look.accent, 0.6) : look.faint, 1));
    painter.setBrush(chosen ? look.tint(look.accent) : look.surface);
    if (node.adds) {
        painter.drawEllipse(box);
        painter.setPen(QPen(look.text, 1.5));
        for (const QPointF arm : {QPointF(look.dp(5), 0), QPointF(0, look.dp(5))})
            painter.drawLine(box.center() - arm, box.center() + arm);
        return;
    }
    painter.drawRoundedRect(box, 5, 5);
    const QStringList lines = linesOf(node, box.height());
    const double line = look.lineHeight(titleSize);
    double room = box.height() - look.dp(6) - line * static_cast<double>(lines.size());
    const bool detailed =
        !node.detail.isEmpty() && room >= look.lineHeight(10) && look.textWidth(node.detail, 10) <= box.width() - 2;
    room -= detailed ? look.lineHeight(10) : 0;
    const double picture = !node.thumbnail.isNull() && room >= look.dp(12) ? room : 0;
    double y = box.top() + look.dp(3) + (room - picture) / 2;
    for (const QString& text : lines)
        drawLine(painter, {box.left() + 1, std::exchange(y, y + line), box.width() - 2, line}, text,
                 look.font(titleSize), look.text, Qt::AlignHCenter);
    if (picture > 0)
        painter.drawImage(
            QRectF(box.left() + look.dp(6), y + look.dp(2), box.width() - look.dp(12), picture - look.dp(4)),
            node.thumbnail);
    if (detailed)
        drawLine(painter, {box.left(), y + picture, box.width(), look.lineHeight(10)}, node.detail, look.font(10),
                 look.muted, Qt::AlignHCenter);
}

void FlowGraph::paint(QPainter& painter, const QRectF& area, double tallest) {
    if (nodes.empty()) return;
    arrange(area, tallest);
    paintEdges(painter);
    for (size_t i = 0; i < nodes.size(); ++i) paintNode(painter, i);
}

std::optional<size_t> FlowGraph::nodeAt(QPointF point) const {
    for (size_t i = 0; i < std::min(boxes_.size(), nodes.size()); ++i) {
        if (boxes_[i].adjusted(-2, -2, 2, 2).contains(point)) return i;
    }
    return std::nullopt;
}

}  // namespace lexiscope
