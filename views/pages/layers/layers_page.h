#pragma once

#include "views/pages/answer_card.h"
#include "views/pages/layers/contrast_card.h"
#include "views/pages/layers/edit_card.h"
#include "views/pages/layers/task_cards.h"
#include "views/pages/layers/uses_card.h"
#include "views/pages/offers.h"
#include "views/pages/page.h"

namespace lexiscope {

/// Shows one frozen model: the scalar mixes that tasks learned over its layers, and the layers' hidden states.
class LayersPage : public Page {
public:
    explicit LayersPage(Session& session);

    std::vector<Run> shownRuns() const override;
    std::optional<Offer> offer() const override { return elmoOffer(); }
    void pickRun(const std::string& id) override;

private:
    bool fits(const Run& run) const override;
    void refresh() override;
    void buildProbingCard();
    void showProbing(const Run& subject, const std::vector<Run>& tasks);
    void showTasks();
    void showLayers(const Run& subject);
    /// Returns the chosen task's entry in the report, or null if the report has no tasks.
    const LayerReport::Entry* currentEntry() const;
    std::vector<double> dragged() const;
    std::string sentence() const;

    Chips* tabs_ = chipsFor("tab", "View",
                            {{"uses", "Meanings"},
                             {"contrast", "Three ways"},
                             {"edit", "Edit a word"},
                             {"path", "Training"},
                             {"label", "Label"}});
    QLineEdit* word_;
    QLineEdit* sentence_;
    QLineEdit* edited_;
    QLineEdit* second_ = fieldFor("second", "Second text", "A second text, for a task of pairs");
    QComboBox* task_ = makeCombo("Task", [this](const std::string& id) {
        patch({{"task", id}, {"weights", nullptr}});
    });
    MixCard* mix_ = new MixCard(session().cache());
    AloneCard* alone_ = new AloneCard;
    UsesCard* uses_ = new UsesCard(session());
    ContrastCard* contrast_ = new ContrastCard(session());
    PathCard* path_ = new PathCard;
    EditCard* edit_ = new EditCard;
    AnswerCard* answer_ = new AnswerCard;
    Card* probing_ = new Card("No task yet");
    QWidget* offers_ = nullptr;
    QLabel* waiting_ = makeLabel({}, "caption");
    Card* empty_ =
        offerCard(session(), "No contextual model yet",
                  "One button trains a small ELMo on the built-in sentences, and then lets three tasks learn how much "
                  "weight to give each of its layers. It takes about six minutes, and nothing is downloaded.",
                  elmoOffer());
    QWidget* top_ = wrapLayout(sharedRow({mix_, alone_}, {4, 3}));
    QWidget* body_;
    std::shared_ptr<const LayerReport> report_;
    std::string reported_;  ///< The id of the run that `report_` describes.
};

}  // namespace lexiscope
