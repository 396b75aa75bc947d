#pragma once

#include "views/pages/answer_card.h"
#include "views/pages/layers/edit_card.h"
#include "views/pages/layers/task_cards.h"
#include "views/pages/layers/uses_card.h"
#include "views/pages/page.h"
#include "views/pages/starter.h"

namespace lexiscope {

/// Shows one frozen run: above, what the tasks on it make of its layers; below, the layers themselves.
class LayersPage : public Page {
public:
    explicit LayersPage(Session& session);

    std::vector<Run> shownRuns() const override;
    void pickRun(const std::string& id) override;

private:
    bool fits(const Run& run) const override;
    void refresh() override;
    void buildProbingCard();
    void showProbing(const Run& subject, const std::vector<Run>& tasks);
    void showTasks();
    void showLayers(const Run& subject);
    /// Null while there is none.
    const LayerReport::Entry* currentEntry() const;
    std::vector<double> dragged() const;
    std::string word() const;
    std::string sentence() const;
    std::string edited() const;

    Chips* tabs_;
    QLineEdit* word_;
    QLineEdit* sentence_;
    QLineEdit* edited_;
    QLineEdit* second_;
    QComboBox* task_;
    MixCard* mix_;
    AloneCard* alone_ = new AloneCard;
    UsesCard* uses_;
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
    QWidget* top_;
    QWidget* body_;
    std::shared_ptr<const LayerReport> report_;
    std::string reported_;  ///< The id of the run that the report is on.
};

}  // namespace lexiscope
