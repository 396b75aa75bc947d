#pragma once

#include <QKeyEvent>
#include <QMouseEvent>

#include "core/queries/inside/trace.h"
#include "views/plots/flow_graph.h"

namespace lexiscope {

/// A forward pass from its tokens to its predictions: a row of stages, and below it the steps of the open stage. The
/// arrow keys go from step to step (left and right) and from stage to stage (up and down), and Home shows the whole
/// again.
class PassDiagram : public PaintedFigure {
    Q_OBJECT

public:
    PassDiagram();

    /// With a step chosen, the diagram is compact and leaves room for that step's numbers.
    void setPass(const PassTrace& trace, size_t stage, std::optional<size_t> step, size_t head);
    /// Chooses the step that lies `by` steps on. From the whole, it enters the pass at either end.
    void stepBy(int by);
    // These two return boxes as last drawn. The step must belong to the open stage.
    QRectF boxOfStage(size_t stage) const { return stages_.boxOf(stage); }
    QRectF boxOfStep(size_t step) const { return steps_.boxOf(nodeOf(step)); }

    void paintFigure(QPainter& painter, QSize size) override;
    QSize minimumSizeHint() const override;

Q_SIGNALS:
    void stagePicked(size_t stage);
    void stepPicked(size_t step);

protected:
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void setStages(const ForwardPass& pass, size_t stage);
    void setSteps(const ForwardPass& pass, size_t stage, size_t head);
    /// The step must belong to the open stage. Its node follows those that show what the stage reads.
    size_t nodeOf(size_t step) const { return sources_.size() + step - firsts_.at(stages_.current.value()); }
    void pickStage(size_t stage);
    double stageRowHeight() const;
    // These two draw at one end of the band, and return the width that they took.
    double paintTokens(QPainter& painter, const QRectF& band) const;
    double paintPredictions(QPainter& painter, const QRectF& band) const;

    FlowGraph stages_;
    FlowGraph steps_;
    std::vector<size_t> firsts_;   ///< The first step of each stage, and then the number of steps.
    std::vector<size_t> sources_;  ///< The steps that the open stage reads: its input, and an LSTM's previous state.
    std::optional<size_t> step_;
    QStringList tokens_;
    int position_ = 0;
    std::vector<std::pair<QString, double>> predictions_;
};

}  // namespace lexiscope
