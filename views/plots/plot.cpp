#include "views/plots/plot.h"

#include <qcustomplot.h>

#include "views/theme/theme.h"

namespace lexiscope {

class Plot::Overlay : public QCPLayerable {
public:
    explicit Overlay(Plot& owner) : QCPLayerable(owner.plot_, "legend"), owner_(owner) {}

protected:
    void applyDefaultAntialiasingHint(QCPPainter* /*painter*/) const override {}
    void draw(QCPPainter* painter) override {
        if (owner_.plot_->axisRect()->rect().isEmpty()) return;  // until it is laid out, its size is negative
        painter->setRenderHint(QPainter::Antialiasing);
        owner_.paintOverlay(*painter, painter->modes().testFlag(QCPPainter::pmNoCaching));
    }

private:
    Plot& owner_;
};

Plot::Plot() : plot_(new QCustomPlot(this)) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(plot_);
    plot_->setFocusPolicy(Qt::NoFocus);
    plot_->setLocale(QLocale::c());
    plot_->setPlottingHint(QCP::phCacheLabels, false);
    new Overlay(*this);  // the plot owns it
    Plot::restyle();
}

void Plot::replotSoon() {
    if (isVisible()) plot_->replot(QCustomPlot::rpQueuedReplot);
}

void Plot::showEvent(QShowEvent* /*event*/) {
    replotSoon();
}

void Plot::restyle() {
    const Theme& look = theme();
    plot_->setBackground(look.surface);
    for (QCPAxis* axis : {plot_->xAxis, plot_->yAxis}) {
        axis->setBasePen(Qt::NoPen);
        axis->setTickPen(Qt::NoPen);
        axis->setSubTicks(false);
        axis->setTickLabelFont(look.font(12));
        axis->setLabelFont(look.font(12));
        axis->setTickLabelColor(look.muted);
        axis->setLabelColor(look.muted);
        axis->grid()->setPen(axis == plot_->yAxis ? QPen(look.border) : QPen(Qt::NoPen));
        axis->grid()->setZeroLinePen(Qt::NoPen);
    }
    replotSoon();
}

void Plot::changeEvent(QEvent* event) {
    if (event->type() == QEvent::StyleChange) restyle();
}

void Plot::paintFigure(QPainter& painter, QSize size) {
    if (size.isEmpty()) return;
    // QCustomPlot needs a painter of its own kind, so its drawing is recorded and played back.
    QPicture picture;
    QCPPainter recorder(&picture);
    recorder.setMode(QCPPainter::pmVectorized);
    plot_->toPainter(&recorder, size.width(), size.height());
    recorder.end();
    playAtOwnSize(painter, picture);
    replotSoon();
}

}  // namespace lexiscope
