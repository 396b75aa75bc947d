#pragma once

#include <QDragEnterEvent>
#include <QDropEvent>

#include "views/pages/attention/cell_card.h"
#include "views/pages/attention/guess_card.h"
#include "views/pages/attention/heads_card.h"
#include "views/pages/attention/picture_panel.h"
#include "views/pages/attention/weights_card.h"
#include "views/pages/page.h"
#include "views/pages/starter.h"

namespace lexiscope {

/// Shows the maps of one run or two. The other cards are about the active one, which is the last to be clicked.
class AttentionPage : public Page {
    Q_OBJECT

public:
    explicit AttentionPage(Session& session);

    std::vector<Run> shownRuns() const override;
    void pickRun(const std::string& id) override;

protected:
    bool fits(const Run& run) const override;
    void refresh() override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    QWidget* makeControls();
    QPushButton* toggleFor(const std::string& key, const QString& label, const QString& help);
    std::vector<Scene> scenes() const;
    size_t active() const;
    void change(size_t scene, const Json& changes);

    Chips* tab_ = chipsFor("tab", "Attention on", {{"text", "Text"}, {"picture", "Picture"}});
    PicturePanel* picture_ = new PicturePanel;
    QWidget* texts_;
    QLineEdit* text_;
    QLineEdit* second_ = fieldFor("second", "Second sentence", "Second sentence", "query");
    Chips* figure_;
    Chips* scope_;
    Chips* unit_;
    std::vector<std::pair<std::string, QPushButton*>> toggles_;
    HeadsCard* heads_ = new HeadsCard;
    std::array<WeightsCard*, 2> maps_{new WeightsCard, new WeightsCard};
    CellCard* cell_ = new CellCard;
    GuessCard* guesses_;
    QWidget* body_;
    Card* empty_ = offerCard(session(), "No transformer yet",
                             "Train a small BERT on the built-in prose and watch its heads form, which takes two "
                             "minutes. Or download the real BERT or GPT-2.",
                             bertOffer());
};

}  // namespace lexiscope
