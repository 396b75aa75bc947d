#include "views/plots/curve_plot.h"

#include <qcustomplot.h>

#include "core/base/strings.h"
#include "views/plots/label_placer.h"
#include "views/theme/theme.h"

namespace lexiscope {
namespace {

/// Powers of ten written out, as a class would read them.
class DecadeTicker : public QCPAxisTickerLog {
protected:
    QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/, int /*precision*/) override {
        return tick >= 1 ? qString(withCommas(qRound64(tick))) : QString::number(tick);
    }
};

void scaleAxis(QCPAxis& axis, bool logarithmic) {
    axis.setScaleType(logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    axis.setTicker(QSharedPointer<QCPAxisTicker>(logarithmic ? new DecadeTicker : new QCPAxisTicker));
    axis.ticker()->setTickCount(logarithmic ? 6 : axis.orientation() == Qt::Vertical ? 3 : 5);
    axis.rescale();
    if (logarithmic) axis.setRange(0.8, std::max(10.0, axis.range().upper * 1.5));
}

}  // namespace

void CurvePlot::setData(CurveData curves) {
    curves_ = std::move(curves);
    restyle();
}

void CurvePlot::restyle() {
    Plot::restyle();
    const Theme& look = theme();
    QCustomPlot& canvas = plot();
    canvas.clearGraphs();
    int labelWidth = 0;
    for (const CurveData::Series& series : curves_.series) {
        QCPGraph* graph = canvas.addGraph();
        for (const QPointF point : series.points) graph->addData(point.x(), point.y());
        graph->setPen(
            QPen(series.colour, look.dp(2), series.dashed ? Qt::DashLine : Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        labelWidth = std::max(labelWidth, QFontMetrics(look.font(12, QFont::DemiBold)).horizontalAdvance(series.label));
    }
    canvas.xAxis->setLabel(curves_.xTitle);
    canvas.yAxis->setLabel(curves_.yTitle);
    scaleAxis(*canvas.xAxis, curves_.logarithmic);
    scaleAxis(*canvas.yAxis, curves_.logarithmic);
    if (!curves_.logarithmic) {
        canvas.xAxis->setRange(0, curves_.xAtLeast > 0 ? curves_.xAtLeast : canvas.xAxis->range().upper);
        canvas.yAxis->scaleRange(1.12);
    }
    canvas.axisRect()->setMinimumMargins({0, look.dp(8), look.dp(22) + labelWidth, 0});
}

void CurvePlot::paintOverlay(QPainter& painter, bool /*exporting*/) {
    const Theme& look = theme();
    const QRect frame = plot().axisRect()->rect();
    LabelPlacer placer(QRectF(frame.left(), 0, plot().viewport().width() - frame.left(), frame.bottom() + look.dp(4)));
    const auto pixel = [&](QPointF at) {
        return QPointF(plot().xAxis->coordToPixel(at.x()), plot().yAxis->coordToPixel(at.y()));
    };
    const auto label = [&](QPointF at, const QString& text, const QFont& font, const QColor& colour, QPointF offset) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(colour);
        painter.drawEllipse(pixel(at), look.dp(3), look.dp(3));
        const QSizeF size = QFontMetricsF(font).size(Qt::TextSingleLine, text);
        if (const auto box = placer.place(pixel(at) + offset, size, look.dp(7)))
            drawLine(painter, *box, text, font, colour);
    };
    for (const CurveData::Series& series : curves_.series) {
        if (series.points.empty() || series.label.isEmpty()) continue;
        label(series.points.back(), series.label, look.font(12, QFont::DemiBold), series.colour, {});
    }
    for (const CurveData::Note& note : curves_.notes)
        label(note.at, note.text, look.font(12), look.text, QPointF(0, -look.dp(7)));
}

}  // namespace lexiscope
