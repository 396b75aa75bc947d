#include "views/plots/curve_plot.h"

#include <qcustomplot.h>
#include <QCoreApplication>
#include <QMap>
#include <QMouseEvent>
#include <QSharedPointer>
#include <algorithm>
#include <array>
#include <numbers>
#include <utility>

#include "core/base/strings.h"
#include "views/plots/label_placer.h"
#include "views/theme/theme.h"

namespace lexiscope {
namespace {

using Style = CurveData::Style;

/// Writes tick labels without exponents. A short logarithmic axis also gets ticks between the powers of ten.
class ReadableTicker : public QCPAxisTicker {
public:
    ReadableTicker(bool logarithmic, bool roomy) : logarithmic_(logarithmic), roomy_(roomy) {}

protected:
    QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/, int /*precision*/) override {
        if (tick >= 1e6 && tick < 1e12) return QString::number(tick / 1e6) + " M";
        if (logarithmic_ && tick >= 1e4 && tick < 1e6) return QString::number(tick / 1e3) + " k";
        return tick >= 1000 && tick < 1e6 ? qString(withCommas(qRound64(tick))) : QString::number(tick);
    }

    QVector<double> createTickVector(double step, const QCPRange& range) override {
        const double decades = logarithmic_ ? std::log10(range.upper / range.lower) : 0;
        if (decades < 0.7) return QCPAxisTicker::createTickVector(step, range);
        QVector<double> ticks;
        for (int power = qFloor(std::log10(range.lower)); power <= std::log10(range.upper);
             power += 1 + qFloor(decades / (roomy_ ? 7 : 3.5))) {
            for (const int multiple : decades < (roomy_ ? 2.5 : 1.3) ? QList{1, 2, 5} : QList{1})
                ticks << multiple * std::pow(10, power);
        }
        ticks.removeIf([&](double tick) { return !range.contains(tick); });
        // A narrow plot has room for only every other label.
        for (qsizetype i = 1; tickCount() <= 2 && ticks.size() > 2 && i < ticks.size(); ++i) ticks.removeAt(i);
        return ticks;
    }

private:
    bool logarithmic_;
    bool roomy_;
};

constexpr qsizetype curveSegments = 400;

bool isDense(const QList<QPointF>& points) {
    return points.size() > 2 * curveSegments + 2;
}

/// Downsamples a long curve to its ends and the lowest and highest point of each segment, so that no spike is lost.
QList<QPointF> downsampled(const QList<QPointF>& points) {
    if (!isDense(points)) return points;
    QList<QPointF> kept{points.front()};
    for (qsizetype i = 0; i < curveSegments; ++i) {
        const auto [lowest, highest] =
            std::ranges::minmax_element(points.begin() + points.size() * i / curveSegments,
                                        points.begin() + points.size() * (i + 1) / curveSegments, {}, &QPointF::y);
        kept << *std::min(lowest, highest) << *std::max(lowest, highest);
    }
    return kept << points.back();
}

QCPGraph* addCurve(QCustomPlot& canvas, const QList<QPointF>& points, QPen pen) {
    QCPGraph* graph = canvas.addGraph();
    for (const QPointF point : downsampled(points)) graph->addData(point.x(), point.y());
    // Qt takes a hundred times as long to draw a dense zigzag with a wide pen.
    if (isDense(points)) pen.setWidth(0);
    graph->setPen(pen);
    return graph;
}

QColor faded(QColor colour, int alpha) {
    colour.setAlpha(alpha);
    return colour;
}

QFont endLabelFont() {
    return theme().font(12, QFont::DemiBold);
}

QRect titleBox(const QString& title, int width) {
    return QFontMetrics(theme().font(12)).boundingRect({0, 0, width - theme().dp(8), 1000}, Qt::TextWordWrap, title);
}

/// Colour alone tells this many lines apart.
constexpr ptrdiff_t mostPlainLines = 7;

void paintMarker(QPainter& painter, QPointF at, int marker, const QColor& colour) {
    // Circles, triangles, diamonds and pentagons, each filled and hollow.
    constexpr std::array corners{16, 3, 4, 5};
    const int count = corners.at(marker % corners.size());
    QPolygonF shape;
    for (int i = 0; i < count; ++i) {
        const double angle = 2 * std::numbers::pi * i / count;
        shape << at + theme().scale * (count < 5 ? 5 : 4) * QPointF(std::sin(angle), -std::cos(angle));
    }
    painter.setPen(QPen(colour, 1.4 * theme().scale));
    painter.setBrush(marker / corners.size() % 2 == 0 ? colour : theme().surface);
    painter.drawPolygon(shape);
}

}  // namespace

CurvePlot::CurvePlot() {
    plot().installEventFilter(this);
}

void CurvePlot::setData(CurveData curves) {
    curves_ = std::move(curves);
    hovered_.reset();
    markers_.clear();
    const auto labelled =
        std::ranges::count_if(curves_.series, [](const CurveData::Series& each) { return !each.label.isEmpty(); });
    for (int next = 0; const CurveData::Series& each : curves_.series)
        markers_.push_back(labelled > mostPlainLines && !each.label.isEmpty() ? next++ : -1);
    for (CurveData::Series& series : curves_.series) {
        series.points.removeIf(
            [this](QPointF point) { return !std::isfinite(point.y()) || (curves_.logY && point.y() <= 0); });
    }
    restyle();
}

void CurvePlot::restyle() {
    Plot::restyle();
    const Theme& look = theme();
    QCustomPlot& canvas = plot();
    canvas.clearGraphs();
    for (const CurveData::Band& band : curves_.bands) {
        QCPGraph* lower = addCurve(canvas, band.lower, Qt::NoPen);
        lower->setChannelFillGraph(addCurve(canvas, band.upper, Qt::NoPen));
        lower->setBrush(faded(band.colour, 45));
    }
    int labelWidth = 0;
    for (const CurveData::Series& series : curves_.series) {
        const bool faint = series.style == Style::Faint;
        const bool dashed = series.style == Style::Dashed;
        QCPGraph* graph = addCurve(canvas, series.points,
                                   QPen(faded(series.colour, faint ? 90 : 255),
                                        look.scale * (faint    ? 1.2
                                                      : dashed ? 1.5
                                                               : 2),
                                        dashed                             ? Qt::DashLine
                                        : series.style == Style::Reference ? Qt::DotLine
                                                                           : Qt::SolidLine,
                                        Qt::RoundCap, Qt::RoundJoin));
        if (series.style == Style::Dotted)
            graph->setScatterStyle({QCPScatterStyle::ssDisc, series.colour, 7 * look.scale});
        labelWidth = std::max(labelWidth, QFontMetrics(endLabelFont()).horizontalAdvance(series.label));
    }
    scaleAxes();
    canvas.axisRect()->setMinimumMargins(
        {0, curves_.title.isEmpty() ? look.dp(8) : titleBox(curves_.title, width()).height() + look.dp(22),
         look.dp(34) + std::min(labelWidth, std::max(look.dp(120), width() * 2 / 5)), 0});
}

void CurvePlot::resizeEvent(QResizeEvent* /*event*/) {
    restyle();
}

bool CurvePlot::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::MouseButtonDblClick) return QCoreApplication::sendEvent(parentWidget(), event);
    if (event->type() != QEvent::MouseMove && event->type() != QEvent::Leave) return false;
    const auto near =
        event->type() == QEvent::Leave ? std::nullopt : seriesNear(static_cast<QMouseEvent*>(event)->position());
    if (std::exchange(hovered_, near) != near) replotSoon();
    return false;
}

void CurvePlot::scaleAxes() {
    QCPAxis& x = *plot().xAxis;
    QCPAxis& y = *plot().yAxis;
    for (QCPAxis* axis : {&x, &y}) {
        const bool logarithmic = axis == &x ? curves_.logX : curves_.logY;
        axis->setScaleType(logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
        axis->setTicker(QSharedPointer<ReadableTicker>::create(
            logarithmic, axis == &y ? height() > theme().dp(220) : width() > theme().dp(560)));
        axis->ticker()->setTickCount(
            std::clamp(axis == &x ? width() / theme().dp(130) : height() / theme().dp(70), 2, 5));
        axis->setRange(logarithmic ? QCPRange(1, 2) : QCPRange(0, 1));
        axis->rescale();
    }
    QCPRange heights = y.range();
    for (const CurveData::Note& note : curves_.notes) heights.expand(note.at.y());
    if (curves_.yAtLeast > 0) heights.expand(QCPRange(0, curves_.yAtLeast));
    const double pad = curves_.logY ? std::pow(heights.upper / heights.lower, 0.06) : 0.06 * heights.size();
    y.setRange(curves_.logY ? QCPRange(heights.lower / pad, heights.upper * pad)
                            : QCPRange(heights.lower - pad, heights.upper + pad));

    const auto has = [this](Style style) {
        return std::ranges::count(curves_.series, style, &CurveData::Series::style);
    };
    if (curves_.logX) {
        x.setRange(x.range().lower / 1.25, x.range().upper * 1.25);
    } else if (has(Style::Dotted) > 0 && has(Style::Line) == 0) {
        // Put ticks at the sweep's own values, so that none shows an n-gram order of 2.5.
        const auto values = QSharedPointer<QCPAxisTickerText>::create();
        const QList<QPointF>& points = curves_.series.front().points;
        const bool whole =
            std::ranges::all_of(points, [](QPointF point) { return point.x() == std::round(point.x()); });
        for (qsizetype i = 0; i < points.size(); i += (points.size() + 7) / 8)
            values->addTick(points[i].x(), QString::number(points[i].x()));
        const bool brief = std::ranges::all_of(
            points, [](QPointF point) { return QString::number(point.x()) == QString::number(point.x(), 'g', 3); });
        if (whole || (brief && points.size() <= 5)) x.setTicker(values);
        x.scaleRange(1.06);
    } else {
        const double roomForDots = has(Style::Dotted) > 0 ? 1.015 : 1;
        x.setRange(0, curves_.xAtLeast > 0 ? curves_.xAtLeast : roomForDots * x.range().upper);
    }
    // The x axis means nothing if every series is a horizontal line.
    const bool allLevel = has(Style::Level) == std::ssize(curves_.series);
    x.setTickLabels(!allLevel);
    x.setLabel(allLevel ? "" : curves_.xTitle);
    y.setLabel(curves_.yTitle);
    for (int i = 0; i < std::ssize(curves_.series); ++i) {
        const CurveData::Series& series = curves_.series[i];
        if (series.style != Style::Level || series.points.empty()) continue;
        const double height = series.points.back().y();
        plot()
            .graph(2 * static_cast<int>(curves_.bands.size()) + i)
            ->setData({x.range().lower, x.range().upper}, {height, height});
    }
}

QPointF CurvePlot::pixelOf(QPointF point) const {
    return {plot().xAxis->coordToPixel(point.x()), plot().yAxis->coordToPixel(point.y())};
}

QPolygonF CurvePlot::lineOf(size_t series) const {
    QPolygonF line;
    for (const QCPGraphData& point : *plot().graph(static_cast<int>(2 * curves_.bands.size() + series))->data())
        line << pixelOf({point.key, point.value});
    return line;
}

std::vector<CurvePlot::EndLabel> CurvePlot::endLabels() const {
    // Labels form a column right of the plot, spread out where lines end close together. A series without points goes
    // on top.
    const QRect frame = plot().axisRect()->rect();
    std::vector<EndLabel> labels;
    for (size_t i = 0; const CurveData::Series& series : curves_.series) {
        if (!series.label.isEmpty())
            labels.push_back({series.points.empty() ? frame.top() : pixelOf(series.points.back()).y(), i});
        ++i;
    }
    std::ranges::stable_sort(labels, {}, &EndLabel::height);
    const double pitch = theme().lineHeight(12);
    const double top = frame.top() + (curves_.title.isEmpty() ? pitch / 4 : 0);
    const double bottom = plot().viewport().height() - pitch;
    const double least =
        labels.size() * pitch > frame.height() ? bottom : std::min<double>(frame.bottom(), bottom + pitch / 2);
    while (labels.size() > 1 && static_cast<double>(labels.size() - 1) * pitch > least - top)
        labels.erase(labels.begin() + std::ssize(labels) / 2);
    for (size_t i = 0; i < labels.size(); ++i)
        labels[i].height = std::max(labels[i].height, i > 0 ? labels[i - 1].height + pitch : top);
    for (size_t i = labels.size(); i-- > 0;)
        labels[i].height = std::min(labels[i].height, i + 1 < labels.size() ? labels[i + 1].height - pitch : least);
    return labels;
}

std::optional<size_t> CurvePlot::seriesNear(QPointF pixel) const {
    std::optional<size_t> found;
    double best = theme().dp(8);
    const std::vector<EndLabel> labels = endLabels();
    if (labels.size() <= 2) return std::nullopt;
    for (const auto& [height, series] : labels) {
        const double distance =
            pixel.x() > plot().axisRect()->right()
                ? std::abs(pixel.y() - height)
                : plot().graph(static_cast<int>(2 * curves_.bands.size() + series))->selectTest(pixel, false);
        if (distance < 0 || distance >= best) continue;
        best = distance;
        found = series;
    }
    return found;
}

void CurvePlot::paintEndLabels(QPainter& painter) const {
    const Theme& look = theme();
    const QRect frame = plot().axisRect()->rect();
    for (const auto [height, index] : endLabels()) {
        const CurveData::Series& series = curves_.series[index];
        const QPolygonF line = lineOf(index);
        const QColor colour = hovered_ && hovered_ != index ? look.faint : series.colour;
        const QPointF start(frame.right() + look.dp(20), height);
        // A thin line leads from a curve's end to a label that has had to move.
        painter.setPen(QPen(faded(colour, 150), 1));
        if (!line.empty() && (std::abs(line.back().y() - height) > 4 || markers_[index] >= 0))
            painter.drawPolyline(
                QPolygonF({QPointF(frame.right() + 2, line.back().y()), start - QPointF(look.dp(3), 0)}));
        if (markers_[index] >= 0) {
            paintMarker(painter, start, markers_[index], colour);
            for (qsizetype part = 0; part < 4 && !line.empty(); ++part)
                paintMarker(painter, line[(line.size() - 1) * (4 - part) / 4], markers_[index], colour);
        }
        const double left = start.x() + look.dp(markers_[index] >= 0 ? 9 : 0);
        drawLine(painter, {left, height - 10, plot().viewport().width() - left, 20}, series.label, endLabelFont(),
                 colour, Qt::AlignLeft, Qt::ElideMiddle);
    }
}

void CurvePlot::paintOverlay(QPainter& painter, bool exporting) {
    const Theme& look = theme();
    if (exporting) hovered_.reset();
    if (hovered_) {
        painter.fillRect(plot().axisRect()->rect(), faded(look.surface, 185));
        painter.setPen(QPen(curves_.series[*hovered_].colour, 3 * look.scale));
        painter.drawPolyline(lineOf(*hovered_));
    }
    painter.setFont(look.font(12));
    painter.setPen(look.text);
    painter.drawText(titleBox(curves_.title, plot().viewport().width()).adjusted(0, 0, 2, 0), Qt::TextWordWrap,
                     curves_.title);
    paintEndLabels(painter);
    LabelPlacer placer(
        QRectF(plot().axisRect()->rect()).adjusted(0, curves_.title.isEmpty() ? 0 : -look.dp(18), look.dp(18), 0));
    for (const CurveData::Note& note : curves_.notes) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(look.text);
        painter.drawEllipse(pixelOf(note.at), look.dp(3), look.dp(3));
        const QSizeF size = QFontMetricsF(look.font(12)).size(Qt::TextSingleLine, note.text);
        if (const auto box = placer.place(pixelOf(note.at) - QPointF(0, look.dp(12)), size, look.dp(7), 2))
            drawLine(painter, *box, note.text, look.font(12), look.text);
    }
}

}  // namespace lexiscope
