#include "views/plots/curve_plot.h"

#include <qcustomplot.h>

#include "core/base/strings.h"
#include "views/plots/label_placer.h"
#include "views/theme/theme.h"

namespace lexiscope {
namespace {

using Style = CurveData::Style;

/// Writes tick labels without exponents. A short logarithmic axis also gets ticks between the powers of ten.
class ReadableTicker : public QCPAxisTicker {
public:
    /// A vertical (`vertical`) axis can have more ticks, since labels need less room stacked than side by side.
    ReadableTicker(bool logarithmic, bool vertical) : logarithmic_(logarithmic), vertical_(vertical) {}

protected:
    QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/, int /*precision*/) override {
        if (tick >= 1e6 && tick < 1e12) return QString::number(tick / 1e6) + " M";
        return tick >= 1000 && tick < 1e6 ? qString(withCommas(qRound64(tick))) : QString::number(tick);
    }

    QVector<double> createTickVector(double step, const QCPRange& range) override {
        const double decades = logarithmic_ ? std::log10(range.upper / range.lower) : 0;
        if (decades < 0.7) return QCPAxisTicker::createTickVector(step, range);
        QVector<double> ticks;
        for (int power = qFloor(std::log10(range.lower)); power <= std::log10(range.upper);
             power += 1 + qFloor(decades / 8)) {
            for (const int multiple : decades < (vertical_ ? 2.5 : 2.1) ? QList{1, 2, 5} : QList{1})
                ticks << multiple * std::pow(10, power);
        }
        return ticks;
    }

private:
    bool logarithmic_;
    bool vertical_;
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

}  // namespace

void CurvePlot::setData(CurveData curves) {
    curves_ = std::move(curves);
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
        {0, look.dp(curves_.title.isEmpty() ? 8 : 38), look.dp(22) + std::min(labelWidth, look.dp(230)), 0});
}

void CurvePlot::scaleAxes() {
    QCPAxis& x = *plot().xAxis;
    QCPAxis& y = *plot().yAxis;
    for (QCPAxis* axis : {&x, &y}) {
        const bool logarithmic = axis == &x ? curves_.logX : curves_.logY;
        axis->setScaleType(logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
        axis->setTicker(QSharedPointer<ReadableTicker>::create(logarithmic, axis == &y));
        axis->ticker()->setTickCount(axis == &x ? 5 : 4);
        axis->setRange(logarithmic ? QCPRange(1, 2) : QCPRange(0, 1));
        axis->rescale();
    }
    const QCPRange heights = y.range();
    const double pad = curves_.logY ? std::pow(heights.upper / heights.lower, 0.06) : 0.06 * heights.size();
    y.setRange(curves_.logY ? QCPRange(heights.lower / pad, heights.upper * pad)
                            : QCPRange(heights.lower - pad, heights.upper + pad));

    const auto has = [this](Style style) {
        return std::ranges::count(curves_.series, style, &CurveData::Series::style);
    };
    if (curves_.logX) {
        x.setRange(x.range().lower / 1.25, x.range().upper * 1.25);
    } else if (has(Style::Dotted) > 0) {
        // Put ticks at the sweep's own values, so that none shows an n-gram order of 2.5.
        const auto values = QSharedPointer<QCPAxisTickerText>::create();
        const QList<QPointF>& points = curves_.series.front().points;
        const bool whole =
            std::ranges::all_of(points, [](QPointF point) { return point.x() == std::round(point.x()); });
        for (qsizetype i = 0; i < points.size(); i += (points.size() + 7) / 8)
            values->addTick(points[i].x(), QString::number(points[i].x()));
        if (whole || points.size() <= 5) x.setTicker(values);
        x.scaleRange(1.06);
    } else {
        x.setRange(0, curves_.xAtLeast > 0 ? curves_.xAtLeast : x.range().upper);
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

void CurvePlot::paintEndLabels(QPainter& painter) const {
    // Labels form a column right of the plot, spread out where lines end close together. A series without points goes
    // on top.
    const QRect frame = plot().axisRect()->rect();
    std::vector<std::pair<double, const CurveData::Series*>> labels;
    for (const CurveData::Series& series : curves_.series) {
        if (!series.label.isEmpty())
            labels.emplace_back(series.points.empty() ? frame.top() : pixelOf(series.points.back()).y(), &series);
    }
    std::ranges::sort(labels);
    const double pitch = theme().dp(15);
    labels.resize(std::min(labels.size(), static_cast<size_t>(frame.height() / pitch) + 1));
    for (size_t i = 1; i < labels.size(); ++i) labels[i].first = std::max(labels[i].first, labels[i - 1].first + pitch);
    for (size_t i = labels.size(); i-- > 0;) {
        labels[i].first =
            std::min(labels[i].first, i + 1 < labels.size() ? labels[i + 1].first - pitch : frame.bottom());
    }
    for (const auto& [height, series] : labels) {
        const double left = frame.right() + theme().dp(10);
        drawLine(painter, {left, height - pitch / 2, plot().viewport().width() - left, pitch}, series->label,
                 endLabelFont(), series->colour, Qt::AlignLeft, Qt::ElideMiddle);
    }
}

void CurvePlot::paintOverlay(QPainter& painter, bool /*exporting*/) {
    const Theme& look = theme();
    drawLine(painter, QRectF(0, 0, plot().viewport().width(), look.dp(18)), curves_.title, look.font(12), look.text);
    paintEndLabels(painter);
    LabelPlacer placer(QRectF(plot().viewport()).adjusted(plot().axisRect()->left(), 0, 0, 0));
    for (const CurveData::Note& note : curves_.notes) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(look.text);
        painter.drawEllipse(pixelOf(note.at), look.dp(3), look.dp(3));
        const QSizeF size = QFontMetricsF(look.font(12)).size(Qt::TextSingleLine, note.text);
        if (const auto box = placer.place(pixelOf(note.at) - QPointF(0, look.dp(12)), size, look.dp(7)))
            drawLine(painter, *box, note.text, look.font(12), look.text);
    }
}

}  // namespace lexiscope
