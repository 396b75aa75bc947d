#pragma once

#include "core/queries/language/predict.h"
#include "core/queries/language/score.h"
#include "views/pages/panel.h"
#include "views/pages/query_card.h"
#include "views/plots/bar_columns.h"
#include "views/widgets/controls.h"
#include "views/widgets/table_figure.h"
#include "views/widgets/token_strip.h"

namespace lexiscope {

/// Shows each run's next-token distribution and surprisals, and how one probability is computed. The choice "focus"
/// selects that probability: "run" is an index, with a "token" of the text or a next "word" (by default the most
/// probable).
class NextPanel : public Panel {
public:
    NextPanel();

    void ask(const Inquiry& inquiry) override;

private:
    void showNext(const std::vector<Attempt<NextTokens>>& attempts, bool typedMask);
    void showSurprisal(const std::vector<Attempt<TextScore>>& attempts, TokenStrip::Index focus);
    void showAlpha(const Inquiry& inquiry);

    BarColumns* next_ = new BarColumns(BarColumns::Values::Probabilities);
    TokenStrip* surprisal_ = new TokenStrip;
    TableFigure* steps_ = new TableFigure;
    QueryCard* nextCard_ = new QueryCard("Next token", next_);
    QueryCard* surprisalCard_ = new QueryCard("Surprisal", surprisal_);
    QueryCard* stepsCard_ = new QueryCard("Arithmetic", steps_);
    QSlider* alpha_;
    QLabel* alphaValue_ = makeLabel({}, "caption");
    QWidget* alphaRow_ = wrapLayout(makeRow({alphaValue_, alpha_}, 12));
};

}  // namespace lexiscope
