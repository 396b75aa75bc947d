#pragma once

#include "views/pages/answer_card.h"
#include "views/pages/offers.h"
#include "views/pages/page.h"
#include "views/pages/tasks/file_card.h"
#include "views/pages/tasks/report_cards.h"
#include "views/pages/tasks/results_panel.h"
#include "views/pages/tasks/setup_panel.h"
#include "views/pages/tasks/shift_card.h"

namespace lexiscope {

/// Fine-tunes a pretrained run on labelled data, and shows one fine-tuned run.
class TasksPage : public Page {
public:
    explicit TasksPage(Session& session);

    std::vector<Run> shownRuns() const override;
    void pickRun(const std::string& id) override;
    std::vector<std::string> commands() const override;

private:
    bool fits(const Run& run) const override;
    void refresh() override;
    void showTab(const std::string& tab, const Run& run);
    void showSecond();
    /// Returns the chosen tab, or "setup" while there is no run to show.
    std::string tab() const;

    Chips* tabs_ = chipsFor("tab", "View",
                            {{"results", "Results"},
                             {"try", "Try"},
                             {"pretraining", "Pretraining"},
                             {"changes", "Before and after"},
                             {"setup", "New run"}});
    QLineEdit* text_ = fieldForText("Text", "Type any text", "", 250);
    QLineEdit* second_ = fieldFor("second", "Second text", {});
    QComboBox* scoredOn_ = makeCombo("Scored on", [this](const std::string& source) {
        patch({{"task", source}, {"cell", nullptr}, {"label-names", nullptr}});
    });
    QLineEdit* labelNames_ = fieldFor("label-names", "Label names", "Names of its labels 0, 1, 2…");
    QLabel* chain_ = makeLabel({}, "caption", Wrap::Yes);
    SetupPanel* setup_ = new SetupPanel(session());
    ResultsPanel* results_ = new ResultsPanel;
    AnswerCard* answer_ = new AnswerCard;
    FileCard* file_ = new FileCard;
    PretrainingCard* pretraining_ = new PretrainingCard(session(), fieldFor("counts", "Label counts", usualLabelCounts),
                                                        fieldFor("seeds", "Seeds", "3"));
    ForgettingCard* forgetting_ = new ForgettingCard(session());
    ShiftCard* shift_ = new ShiftCard(session());
    Card* empty_ = offerCard(
        session(), "No pretrained model yet",
        "One button pretrains a small LSTM on the built-in sentences, and then fine-tunes it with ULMFiT to tell what "
        "kind of thing a definition defines. It takes about two minutes, and nothing is downloaded.",
        ulmFitOffer());
    QWidget* body_;
};

}  // namespace lexiscope
