#pragma once

#include <QSlider>

#include "views/pages/inside/pass_diagram.h"
#include "views/pages/inside/step_numbers.h"
#include "views/pages/panel.h"
#include "views/pages/query_card.h"

namespace lexiscope {

/// The walk through a forward pass. The choices are "stage", or a step as "at" and "layer" with its "head", "row",
/// "column" and "weights"; and "temperature" and "top-k". It is one card, so that it can be presented and exported
/// whole.
class PassPanel : public Panel {
public:
    PassPanel();
    void ask(const Inquiry& inquiry) override;

private:
    void present(const Inquiry& inquiry);
    void presentStep(const Inquiry& inquiry, size_t step);
    void chooseStep(size_t step);
    void chooseWhole(size_t stage);

    PassDiagram* diagram_ = new PassDiagram;
    StepNumbers* numbers_ = new StepNumbers;
    FigureRow* figures_ = new FigureRow(QBoxLayout::TopToBottom);
    QueryCard* card_ = new QueryCard("Forward pass", figures_);
    QPushButton* whole_ = makeButton("Whole pass", "chip", [this] { chooseWhole(stage_); });
    QPushButton* weights_ = makeButton("Weights", "chip", [this] {
        Q_EMIT chosen({{"weights", weights_->isChecked()}});
    });
    QComboBox* head_ = comboFor("head", "Head");
    QComboBox* topK_ = comboFor("top-k", "Top-k");
    QLabel* columnName_ = makeLabel({}, "caption");
    QSlider* column_ = makeSlider("Column", 1, 1, [this](int column) { Q_EMIT chosen({{"column", column}}); });
    QLabel* temperatureName_ = makeLabel({}, "caption");
    QSlider* temperature_ = makeSlider("Temperature", 1, 30, [this](int tenths) {
        Q_EMIT chosen({{"temperature", tenths / 10.0}});
    });
    Answer<PassTrace> trace_;
    size_t stage_ = 0;
};

}  // namespace lexiscope
