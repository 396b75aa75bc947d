#pragma once

#include "core/queries/attention/head_metrics.h"
#include "core/queries/attention/token_prediction.h"
#include "views/pages/attention/scene.h"
#include "views/pages/query_card.h"
#include "views/plots/figure_row.h"
#include "views/plots/paired_bars.h"
#include "views/widgets/chips.h"
#include "views/widgets/token_strip.h"

namespace lexiscope {

/// Shows the predictions at one position: with and without head ablation, or at each layer (the logit lens).
class PredictionCard : public QueryCard {
    Q_OBJECT

public:
    /// `tabs` choose between "heads" and "layers".
    explicit PredictionCard(Chips* tabs, FigureRow* row = new FigureRow(QBoxLayout::TopToBottom));
    void showScene(const Scene& scene);

Q_SIGNALS:
    /// Carries a patch to the choices of this run; see Scene.
    void chosen(const Json& changes);

private:
    void present(const TokenPrediction& predict, bool byLayer, const Run& run);
    void showTranslation(const AttentionQuery& seen, const Scene& scene);
    void showButtons(const Scene& scene);
    void ablate(const Heads& heads) { Q_EMIT chosen({{"off", headsText(heads)}}); }

    Chips* tabs_;
    FigureRow* row_;
    TokenStrip* tokens_ = new TokenStrip;
    TokenStrip* layers_ = new TokenStrip;
    PairedBars* bars_ = new PairedBars;
    QPushButton* head_ = makeButton("Ablate the head", "link", [this] { ablate(afterHead_); });
    QPushButton* layer_ = makeButton("Ablate its layer", "link", [this] { ablate(afterLayer_); });
    QPushButton* restoreAll_ = makeButton("Restore all", "link", [this] { ablate({}); });

    Heads afterHead_;  ///< The heads that would be ablated after a click on `head_`.
    Heads afterLayer_;
};

}  // namespace lexiscope
