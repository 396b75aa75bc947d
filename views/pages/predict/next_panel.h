#pragma once

#include <QSlider>

#include "core/queries/language/predict.h"
#include "core/queries/language/score.h"
#include "views/pages/panel.h"
#include "views/pages/query_card.h"
#include "views/plots/bar_columns.h"
#include "views/widgets/controls.h"
#include "views/widgets/table_figure.h"
#include "views/widgets/token_strip.h"

namespace lexiscope {

/// Each run's next tokens and surprisals, and the arithmetic of one probability. The choice "focus" says which: that of
/// a "token" of the text, or else of a next "word", or else of the likeliest next word, in the run at index "run".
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
    QSlider* alpha_ = new QSlider(Qt::Horizontal);
    QLabel* alphaValue_ = makeLabel({}, "caption");
    QWidget* alphaRow_ = wrapLayout(makeRow({alphaValue_, alpha_}, 12));
};

}  // namespace lexiscope
