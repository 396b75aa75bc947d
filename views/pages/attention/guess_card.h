#pragma once

#include "views/pages/attention/scene.h"
#include "views/plots/figure_row.h"
#include "views/plots/paired_bars.h"
#include "views/widgets/card.h"
#include "views/widgets/chips.h"
#include "views/widgets/token_strip.h"

namespace lexiscope {

/// The model's guesses for a hidden token: with and without some heads, or layer by layer.
class GuessCard : public Card {
    Q_OBJECT

public:
    /// `tabs` choose between "heads" and "layers".
    explicit GuessCard(Chips* tabs, FigureRow* row = new FigureRow);
    void ask(const Scene& scene);
    /// The options of the guess command that shows the same.
    Json options(const Scene& scene) const;

Q_SIGNALS:
    /// Changes to the run's own choices.
    void chosen(const Json& changes);

private:
    struct Drawing;
    static Drawing draw(const Scene& scene, bool byLayer, const Progress& progress);
    void present(const Drawing& drawing, const Scene& scene);
    void showButtons(const Scene& scene);

    Chips* tabs_;
    FigureRow* row_;
    TokenStrip* tokens_ = new TokenStrip;
    TokenStrip* layers_ = new TokenStrip;
    PairedBars* bars_ = new PairedBars;
    QPushButton* head_ = makeButton("Switch the head off", "link");
    QPushButton* layer_ = makeButton("Switch its layer off", "link");
    QPushButton* allOn_ = makeButton("All on", "link");
    size_t position_ = 0;
    Heads afterHead_;  ///< What each button leaves switched off.
    Heads afterLayer_;
};

}  // namespace lexiscope
