#pragma once

#include "views/pages/attention/cell_card.h"
#include "views/pages/attention/guess_card.h"
#include "views/pages/attention/heads_card.h"
#include "views/pages/attention/picture_panel.h"
#include "views/pages/attention/weights_card.h"
#include "views/pages/page.h"

namespace lexiscope {

/// Shows the maps of one run or two. The other cards are about the active one, which is the last to be clicked.
class AttentionPage : public Page {
    Q_OBJECT

public:
    explicit AttentionPage(Session& session);

    std::vector<Run> shownRuns() const override;
    void pickRun(const std::string& id) override;
    std::vector<std::string> commands() const override;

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

    std::array<std::shared_ptr<SharedPasses>, 2> passes_{std::make_shared<SharedPasses>(),
                                                         std::make_shared<SharedPasses>()};
    Chips* tab_ = chipsFor("tab", "Attention on", {{"text", "Text"}, {"picture", "Picture"}});
    PicturePanel* picture_ = new PicturePanel([this](const Json& changes) { patch(changes); });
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
    Card* empty_ = new Card("No transformer yet");
};

}  // namespace lexiscope
