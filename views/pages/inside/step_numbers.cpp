#include "views/pages/inside/step_numbers.h"

#include "views/theme/theme.h"

namespace lexiscope {

StepNumbers::StepNumbers() {
    add(matrix_, 5);
    add(outputs_, 5);
    add(working_, 7);
    matrix_->setAccessibleName("The step's matrix");
    outputs_->setAccessibleName("The leading outputs");
    working_->setAccessibleName("The sum behind the chosen number");
    working_->tightenRows();
    connect(matrix_, &HeatMap::picked, this, [this](int row, int column) {
        Q_EMIT picked(shown_.weights ? shown_.row : origin_.y() + row, origin_.x() + column);
    });
    connect(outputs_, &SignedBars::picked, this, [this](int bar) { Q_EMIT picked(0, leaders_.at(bar)); });
}

void StepNumbers::showMatrix(const PassTrace& trace, const Choice& choice) {
    const ForwardPass& pass = trace.pass;
    const PassStep& step = pass.steps[choice.step];
    const bool byHead = step.kind == PassStep::Kind::AttentionWeights;
    const size_t tokens = step.rows() / step.heads;
    const QSize whole(static_cast<int>(step.columns),
                      static_cast<int>(choice.weights ? pass.steps[step.inputs.front()].columns : tokens));
    const QSize fitting((matrix_->width() - theme().dp(60)) / theme().dp(44),
                        (matrix_->height() - theme().dp(30)) / theme().dp(20));
    const QSize size = fitting.expandedTo({3, 3}).boundedTo(window).boundedTo(whole);
    const QPoint cell(static_cast<int>(choice.column), choice.weights ? 0 : static_cast<int>(choice.row));
    const auto follow = [](int origin, int at, int shown, int all) {
        return std::clamp(std::max(std::min(origin, at - 1), at + 2 - shown), 0, all - shown);
    };
    origin_ = {follow(origin_.x(), cell.x(), size.width(), whole.width()),
               follow(origin_.y(), cell.y(), size.height(), whole.height())};

    HeatData heat{.decimals = 2};
    std::vector<Vector> weights;
    for (int x = origin_.x(); x < origin_.x() + size.width(); ++x) {
        heat.columns << (byHead ? visibleToken(pass.encoding.tokens[x].name) : QString::number(x + 1));
        if (choice.weights) weights.push_back(step.weights(x));
    }
    for (int y = origin_.y(); y < origin_.y() + size.height(); ++y) {
        heat.rows << (choice.weights ? QString("input %1").arg(y + 1)
                                     : visibleToken(pass.encoding.tokens[step.atPosition ? pass.position : y].name));
        for (int x = origin_.x(); x < origin_.x() + size.width(); ++x) {
            heat.values.push_back(choice.weights ? weights[x - origin_.x()][y]
                                  : byHead && step.adjustment(choice.head, y, x).masked
                                      ? NAN
                                      : step.row(choice.head * tokens + y)[x]);
        }
    }
    heat.fitScale();
    if (heat.high < 0.1) heat.decimals = 3;
    matrix_->setData(std::move(heat), choice.weights ? std::nullopt : std::optional(cell - origin_));
}

void StepNumbers::resizeEvent(QResizeEvent* /*event*/) {
    if (trace_ && !matrix_->isHidden()) showMatrix(*trace_, shown_);
}

void StepNumbers::showStep(Answer<PassTrace> answer, const Choice& choice) {
    trace_ = std::move(answer);
    const PassTrace& trace = *trace_;
    const PassStep& step = trace.pass.steps[choice.step];
    shown_ = choice;
    const bool bars = step.byOutput && !choice.weights;
    matrix_->setVisible(!bars);
    outputs_->setVisible(bars);
    layout()->activate();
    if (bars) {
        leaders_ = trace.leadersOf(choice.step, window.width());
        std::vector<SignedBars::Bar> rows;
        rows.reserve(leaders_.size());
        for (const WordId output : leaders_)
            rows.push_back({visibleToken(trace.outputName(output)), step.values[output]});
        outputs_->setBars(std::move(rows), step.kind == PassStep::Kind::Softmax ? 4 : 2,
                          std::ranges::find(leaders_, choice.column) - leaders_.begin());
    } else {
        showMatrix(trace, choice);
    }
    working_->setTable(
        trace.working(choice.step, choice.head * step.rows() / step.heads + choice.row, choice.column).table());
    working_->setCurrentRow(static_cast<int>(working_->table().rows.size()) - 1);
    table = [this] { return working_->table(); };
}

}  // namespace lexiscope
