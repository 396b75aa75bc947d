#pragma once

#include <QFrame>

#include "core/lessons/findings.h"
#include "views/plots/equation_figure.h"
#include "views/widgets/controls.h"

namespace lexiscope {

/// A step's title, text, equation and question, in type that a class can read.
class StepPanel : public QFrame {
public:
    StepPanel();
    void showStep(const Lesson& lesson, size_t index);
    void addBelow(QWidget* widget) { layout()->addWidget(widget); }

protected:
    void changeEvent(QEvent* event) override;

private:
    QLabel* lesson_ = makeLabel({}, "section", Wrap::Yes);
    QLabel* title_ = makeLabel({}, "title", Wrap::Yes);
    QLabel* text_ = makeLabel({}, "prose", Wrap::Yes);
    QLabel* equation_ = makeLabel({}, "equation", Wrap::Yes);
    EquationFigure* typeset_ =
        new EquationFigure(21);  ///< Takes the place of `equation_` if the equation has been typeset.
    QWidget* equationBox_ = wrapLayout(makeColumn({equation_, typeset_}, 0));
    QLabel* question_ = makeLabel({}, "lead", Wrap::Yes);
};

/// Returns the theme role (and CSS class) in which a verdict is written.
const char* verdictRole(Verdict verdict);

/// Shows a step's claim, the measurements made for it and the verdict.
class VerdictBand : public QFrame {
public:
    VerdictBand();
    void showClaim(const Claim& claim);
    void showFinding(const Finding& finding);

private:
    QLabel* claim_ = makeLabel({}, "prose", Wrap::Yes);
    QLabel* verdict_ = makeLabel({}, "unsure");
    QLabel* figures_ = makeLabel({}, "heading", Wrap::Yes);
    QLabel* basis_ = makeLabel({}, "caption", Wrap::Yes);
};

}  // namespace lexiscope
