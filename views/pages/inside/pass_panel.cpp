#include "views/pages/inside/pass_panel.h"

#include <QSignalBlocker>

#include "views/theme/theme.h"

namespace lexiscope {

PassPanel::PassPanel() {
    figures_->add(diagram_, 0);
    figures_->add(numbers_, 1);
    numbers_->hide();
    weights_->setCheckable(true);
    weights_->setToolTip("Show the first rows of the weight matrix that this step multiplies by");
    const auto stepper = [this](const QString& name, int by, const char* keys) {
        QPushButton* button = makeButton(name, "chip", [this, by] { diagram_->stepBy(by); });
        button->setShortcut({keys});
        button->setToolTip(button->shortcut().toString(QKeySequence::NativeText) + ", or an arrow key on the diagram");
        return button;
    };
    for (QSlider* slider : {column_, temperature_}) slider->setFixedWidth(130);
    card_->addAbove(
        wrapLayout(makeFlow({stepper("Back", -1, "Alt+Left"), stepper("Next step", 1, "Alt+Right"), whole_, weights_,
                             head_, columnName_, column_, temperatureName_, temperature_, topK_, nullptr})));
    setLayout(makeColumn({card_}));
    connect(diagram_, &PassDiagram::stagePicked, this, &PassPanel::chooseWhole);
    connect(diagram_, &PassDiagram::stepPicked, this, &PassPanel::chooseStep);
    connect(numbers_, &StepNumbers::picked, this, [this](size_t row, size_t column) {
        Q_EMIT chosen({{"row", row + 1}, {"column", column + 1}});
    });
}

void PassPanel::chooseWhole(size_t stage) {
    Q_EMIT chosen(
        {{"stage", stage + 1}, {"at", nullptr}, {"layer", nullptr}, {"column", nullptr}, {"weights", nullptr}});
}

void PassPanel::chooseStep(size_t step) {
    const PassStep& own = trace_->pass.steps.at(step);
    Q_EMIT chosen({{"stage", nullptr},
                   {"at", own.name},
                   {"layer", trace_->pass.layerOf(own)},
                   {"column", nullptr},
                   {"weights", nullptr}});
}

void PassPanel::ask(const Inquiry& inquiry) {
    const double temperature = std::clamp(inquiry.choice("temperature", 1.0), 0.1, 3.0);
    const size_t topK = inquiry.count("top-k", 0);
    const QSignalBlocker quiet(temperature_);
    temperature_->setValue(qRound(10 * temperature));
    temperatureName_->setText(QString("Temperature %1").arg(temperature, 0, 'f', 1));
    showNumbers(topK_, {0, 1, 3, 5, 10, 40}, topK, "Top-k %1", "Top-k off");
    card_->ask<PassTrace>(
        inquiry.request({inquiry.text}, {{"temperature", temperature}, {"top-k", topK}}),
        [this, inquiry](const Answer<PassTrace>& found) {
            trace_ = found;
            present(inquiry);
        },
        inquiry.choices);
}

void PassPanel::present(const Inquiry& inquiry) {
    const ForwardPass& pass = trace_->pass;
    const std::optional<size_t> step = trace_->stepNamed(inquiry.choice("at"), inquiry.count("layer", 0));
    // The diagram always shows the predictions, so controls that have changed them stay in view.
    const bool changed = trace_->temperature != 1 || inquiry.count("top-k", 0) > 0;
    const bool samples = pass.steps.back().byOutput && (changed || !step || *step + 1 == pass.steps.size());
    for (QWidget* control : std::initializer_list<QWidget*>{temperatureName_, temperature_, topK_})
        control->setVisible(samples);
    whole_->setVisible(step.has_value());
    numbers_->setVisible(step.has_value());
    card_->setNote(qString(trace_->notice), "warning");
    if (step) return presentStep(inquiry, *step);

    for (QWidget* control : std::initializer_list<QWidget*>{weights_, head_, columnName_, column_}) control->hide();
    stage_ = inquiry.count("stage", 2, 1, pass.stages.size()) - 1;
    diagram_->setPass(*trace_, stage_, std::nullopt, inquiry.count("head", 1, 1) - 1);
    card_->setTitle(qString("Forward pass · " + inquiry.runs.front().name));
    card_->setCaption(qString(
        fmt::format("From {} on the left to {} on the right · {} is open below · choose any part to see its numbers",
                    countOf(pass.encoding.size(), "token"),
                    pass.steps.back().byOutput ? "probabilities" : "hidden states", pass.stages[stage_].title)));
    figures_->table = [trace = trace_] { return trace->stepTable(); };
}

void PassPanel::presentStep(const Inquiry& inquiry, size_t step) {
    const ForwardPass& pass = trace_->pass;
    const PassStep& own = pass.steps[step];
    const bool byHead = own.kind == PassStep::Kind::AttentionWeights;
    const size_t rows = own.rows() / own.heads;
    StepNumbers::Choice choice{step, inquiry.count("head", 1, 1, own.heads) - 1,
                               inquiry.count("row", pass.position + 1, 1, rows) - 1};
    choice.column = inquiry.count("column",
                                  1 + (own.byOutput ? trace_->leadersOf(step, 1).front()
                                       : byHead     ? choice.row
                                                    : 0),
                                  1, own.columns) -
                    1;
    const bool hasWeights = own.weights && !own.byOutput;
    choice.weights = hasWeights && inquiry.choice("weights", false);
    stage_ = own.stage;
    diagram_->setPass(*trace_, stage_, step, inquiry.count("head", 1, 1) - 1);
    numbers_->showStep(trace_, choice);
    figures_->table = numbers_->table;

    weights_->setVisible(hasWeights);
    weights_->setChecked(choice.weights);
    head_->setVisible(byHead);
    std::set<size_t> heads;
    while (heads.size() < own.heads) heads.insert(heads.size() + 1);
    showNumbers(head_, heads, choice.head + 1, "Head %1");
    const bool slides = !own.byOutput && own.columns > 3;
    columnName_->setVisible(slides);
    column_->setVisible(slides);
    columnName_->setText(
        qString(fmt::format("Column {} of {}", withCommas(choice.column + 1), withCommas(own.columns))));
    const QSignalBlocker quiet(column_);
    column_->setRange(1, static_cast<int>(own.columns));
    column_->setValue(static_cast<int>(choice.column) + 1);

    card_->setTitle(qString(fmt::format("{} · {} · {}", pass.stages[stage_].title, own.title, shapeText(own))));
    card_->setCaption(qString(formulaOf(pass, step) +
                              (own.kind == PassStep::Kind::Input ? "" : " · choose a number to see its sum")));
    card_->setDisplayed({{"at", own.name},
                         {"layer", pass.layerOf(own)},
                         {"head", byHead ? Json(choice.head + 1) : Json()},
                         {"cell", fmt::format("{}:{}", choice.row + 1, choice.column + 1)}});
}

}  // namespace lexiscope
