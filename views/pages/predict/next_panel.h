#pragma once

#include "core/queries/language/predict.h"
#include "core/queries/language/score.h"
#include "views/pages/ngram_cards.h"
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

    BarColumns* next_ = new BarColumns(BarColumns::Values::Probabilities);
    TokenStrip* surprisal_ = new TokenStrip;
    WorkedFigure* steps_ = new WorkedFigure;
    QueryCard* nextCard_ = new QueryCard("Next token", next_);
    QueryCard* surprisalCard_ = new QueryCard("Surprisal", surprisal_);
    QueryCard* stepsCard_ = new QueryCard("Arithmetic", steps_);
    AlphaSlider* alpha_ = new AlphaSlider(*this);
    QVBoxLayout* right_ = makeColumn({{surprisalCard_, 4}, {stepsCard_, 5}});
    QHBoxLayout* columns_ = makeRow({{nextCard_, 1}, {right_, 1}}, 14);
};

}  // namespace lexiscope
