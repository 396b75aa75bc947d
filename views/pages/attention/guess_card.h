#pragma once

#include "core/queries/attention/guess.h"
#include "views/pages/attention/scene.h"
#include "views/pages/query_card.h"
#include "views/plots/figure_row.h"
#include "views/plots/paired_bars.h"
#include "views/widgets/chips.h"
#include "views/widgets/token_strip.h"

namespace lexiscope {

/// The model's guesses for a hidden token: with and without some heads, or layer by layer.
class GuessCard : public QueryCard {
    Q_OBJECT

public:
    /// `tabs` choose between "heads" and "layers".
    explicit GuessCard(Chips* tabs, FigureRow* row = new FigureRow);
    void showScene(const Scene& scene);

Q_SIGNALS:
    /// Changes to the run's own choices.
    void chosen(const Json& changes);

private:
    void present(const Guess& guess, bool byLayer, int colour);
    void showTranslation(const AttentionQuery& seen, const Scene& scene);
    void showButtons(const Scene& scene);

    Chips* tabs_;
    FigureRow* row_;
    TokenStrip* tokens_ = new TokenStrip;
    TokenStrip* layers_ = new TokenStrip;
    PairedBars* bars_ = new PairedBars;
    QPushButton* head_ = makeButton("Switch the head off", "link");
    QPushButton* layer_ = makeButton("Switch its layer off", "link");
    QPushButton* allOn_ = makeButton("All on", "link");

    Heads afterHead_;  ///< What each button leaves switched off.
    Heads afterLayer_;
};

}  // namespace lexiscope
