#include "views/widgets/worked_figure.h"

#include "views/theme/theme.h"

namespace lexiscope {

WorkedFigure::WorkedFigure(int wideColumn) : FigureRow(QBoxLayout::TopToBottom), steps_(new TableFigure(wideColumn)) {
    add(equation_, 0);
    add(steps_, 1);
    layout()->setSpacing(6);
    equation_->setAccessibleName("Equation");
    steps_->setAccessibleName("Terms");
    table = [this] { return steps_->table(); };
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
    setMinimumHeight(60);
}

void WorkedFigure::setWorking(const Equation& equation, const Table& steps, bool showsSteps) {
    showsSteps_ = showsSteps;
    equation_->setEquation(equation);
    steps_->setTable(steps);
    arrange();
}

void WorkedFigure::resizeEvent(QResizeEvent* /*event*/) {
    arrange();
}

void WorkedFigure::arrange() {
    const bool typeset = !equation_->equation().isEmpty();
    const QSize needed = equation_->sizeHint();
    // An equation that is too wide shrinks, and then needs less height too.
    const int tall = needed.height() * std::min(width(), needed.width()) / std::max(1, needed.width());
    const bool under = height() >= tall + theme().dp(90);
    equation_->setMaximumHeight(under && showsSteps_ ? tall : QWIDGETSIZE_MAX);
    const bool beside = width() >= needed.width() + theme().dp(340);
    // The equation comes first, and the table gets any room that is left.
    setDirection(under || !beside ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight);
    equation_->setVisible(typeset);
    steps_->setVisible(!typeset || (showsSteps_ && (under || beside)));
    layout()->activate();
}

}  // namespace lexiscope
