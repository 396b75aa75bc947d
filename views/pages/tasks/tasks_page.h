#pragma once

#include "views/pages/answer_card.h"
#include "views/pages/page.h"
#include "views/pages/starter.h"
#include "views/pages/tasks/file_card.h"
#include "views/pages/tasks/report_cards.h"
#include "views/pages/tasks/results_panel.h"
#include "views/pages/tasks/setup_panel.h"
#include "views/pages/tasks/shift_card.h"

namespace lexiscope {

/// Tunes a pretrained run on labelled data, and shows one tuned run.
class TasksPage : public Page {
public:
    explicit TasksPage(Session& session);

    std::vector<Run> shownRuns() const override;
    void pickRun(const std::string& id) override;
    std::vector<std::string> commands() const override;

private:
    bool fits(const Run& run) const override;
    void refresh() override;
    void showChain(const Run& run);
    void showTab(const std::string& tab, const Run& run);
    void showSecond();
    /// The form's, until there is a run to show.
    std::string tab() const;

    Chips* tabs_;
    QLineEdit* text_;
    QLineEdit* second_;
    QComboBox* scoredOn_;
    QLineEdit* labelNames_;
    QLabel* chain_ = makeLabel({}, "caption", Wrap::Yes);
    SetupPanel* setup_;
    ResultsPanel* results_;
    AnswerCard* answer_ = new AnswerCard;
    FileCard* file_;
    PretrainingCard* pretraining_;
    ForgettingCard* forgetting_;
    ShiftCard* shift_;
    Card* empty_ = offerCard(
        session(), "No pretrained model yet",
        "One button pretrains a small LSTM on the built-in sentences, and then fine-tunes it with ULMFiT to tell what "
        "kind of thing a definition defines. It takes about two minutes, and nothing is downloaded.",
        ulmFitOffer());
    QWidget* body_;
};

}  // namespace lexiscope
