#pragma once

#include <QDragEnterEvent>
#include <QDropEvent>

#include "views/pages/attention/cell_card.h"
#include "views/pages/attention/heads_card.h"
#include "views/pages/attention/output_card.h"
#include "views/pages/attention/picture_panel.h"
#include "views/pages/attention/prediction_card.h"
#include "views/pages/attention/weights_card.h"
#include "views/pages/offers.h"
#include "views/pages/page.h"
#include "views/widgets/card_deck.h"

namespace lexiscope {

/// Shows the attention maps of one or two runs. The other cards describe the active run: the one clicked last.
class AttentionPage : public Page {
    Q_OBJECT

public:
    explicit AttentionPage(Session& session);

    std::vector<Run> shownRuns() const override;
    std::optional<Offer> offer() const override;
    void pickRun(const std::string& id) override;
    bool showsSeveralRuns() const override { return true; }

protected:
    bool fits(const Run& run) const override;
    void refresh() override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    QWidget* makeControls();
    std::vector<Scene> scenes() const;
    size_t active() const;
    void change(size_t scene, const Json& changes);

    Chips* tab_ = chipsFor("tab", "Attention on", {{"text", "Text"}, {"picture", "Picture"}});
    PicturePanel* picture_ = new PicturePanel;
    QWidget* texts_;
    QLineEdit* text_;
    QLineEdit* second_ = fieldFor("second", "Second sentence", "Second sentence", "query");
    Chips* figure_ = chipsFor("figure", "Figure", {{"heat", "Heat map"}, {"lines", "Lines"}, {"graph", "Graph"}});
    Chips* scope_ = chipsFor("show", "Weights", {{"head", "Head"}, {"mean", "Mean"}, {"rollout", "Rollout"}});
    Chips* unit_ = chipsFor("unit", "Unit", {{"pieces", "Tokens"}, {"words", "Words"}});
    HeadsCard* heads_ = new HeadsCard;
    std::array<WeightsCard*, 2> maps_{new WeightsCard, new WeightsCard};
    CellCard* cell_ = new CellCard;
    PredictionCard* predictions_ =
        new PredictionCard(chipsFor("guess", "Predictions", {{"heads", "Ablation"}, {"layers", "By layer"}}));
    OutputCard* output_ = new OutputCard;
    CardDeck* inspector_ =
        new CardDeck(chipsFor("inspect", "Inspect",
                              {{"heads", "Heads"}, {"weight", "Weight"}, {"output", "Output"}, {"effect", "Effect"}}),
                     {heads_, cell_, output_, predictions_});
    QWidget* body_;
    Card* empty_ = offerCard(session(), "No transformer yet",
                             "Train a small BERT on the built-in prose and watch its heads form, which takes two "
                             "minutes. Or download the real BERT or GPT-2.",
                             bertOffer());
};

}  // namespace lexiscope
