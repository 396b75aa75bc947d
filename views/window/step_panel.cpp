#include "views/window/step_panel.h"

#include <QEvent>
#include <QScrollArea>

#include "views/theme/theme.h"

namespace lexiscope {
namespace {

constexpr int stepPanelWidth = 340;

}  // namespace

StepPanel::StepPanel() {
    setObjectName("sideBar");
    setFixedWidth(theme().dp(stepPanelWidth));
    equation_->setAlignment(Qt::AlignCenter);
    typeset_->setAccessibleName("Equation");
    equationBox_->setObjectName("equation");
    equationBox_->layout()->setContentsMargins(8, 8, 8, 8);
    // Users' notes may be of any length.
    auto* scroll = new QScrollArea;
    scroll->setAccessibleName("Notes of the step");
    scroll->setFocusPolicy(Qt::NoFocus);
    scroll->setWidgetResizable(true);
    scroll->setWidget(wrapLayout(makeColumn({lesson_, title_, text_, equationBox_, question_, nullptr}, 10)));
    setLayout(makeColumn({{scroll, 1}}, 4, {18, 14, 16, 10}));
}

void StepPanel::showStep(const Lesson& lesson, size_t index) {
    const LessonStep& step = lesson.steps.at(index);
    lesson_->setText(qString(lesson.title + (lesson.ownCorpusName.empty() ? "" : ", on " + lesson.ownCorpusName)));
    title_->setText(qString(step.title));
    showText(text_, qString(step.text));
    typeset_->setEquation(TypesetEquation::withText(step.equation));
    typeset_->setVisible(!typeset_->equation().isEmpty());
    showText(equation_, typeset_->equation().isEmpty() ? qString(step.equation) : QString());
    equationBox_->setVisible(!step.equation.empty());
    showText(question_, qString(step.question.empty() ? "" : "Try: " + step.question));
}

void StepPanel::changeEvent(QEvent* event) {
    if (event->type() == QEvent::StyleChange) setFixedWidth(theme().dp(stepPanelWidth));
}

const char* verdictRole(Verdict verdict) {
    return verdict == Verdict::Holds ? "holds" : verdict == Verdict::DoesNotHold ? "fails" : "unsure";
}

VerdictBand::VerdictBand() {
    setObjectName("card");
    setAccessibleName("Claim");
    setLayout(makeColumn({claim_, figures_, makeRow({verdict_, {basis_, 1}}, 12)}, 3, {18, 10, 18, 10}));
}

void VerdictBand::showClaim(const Claim& claim) {
    claim_->setText(qString("Claim: " + claim.says));
    figures_->setText(qString(claim.figure + ": …"));
    figures_->show();
    showText(verdict_, "Measuring", "unsure");
    basis_->clear();
}

void VerdictBand::showFinding(const Finding& finding) {
    showText(figures_, qString(finding.measured()));
    showText(verdict_, qString(capitalised(verdictName(finding.verdict))), verdictRole(finding.verdict));
    basis_->setText(qString(finding.basis));
}

}  // namespace lexiscope
