#pragma once

#include <QSlider>

#include "views/pages/predict/prompt.h"
#include "views/plots/bar_columns.h"
#include "views/widgets/card.h"
#include "views/widgets/table_figure.h"
#include "views/widgets/token_strip.h"

namespace lexiscope {

/// Each run's next words and surprisals, and the arithmetic of one of them.
class NextPanel : public QWidget {
    Q_OBJECT

public:
    /// Whose probability to work through: a token of the text, or else a next word, or else the likeliest next word.
    struct Focus {
        size_t run = 0;
        int token = -1;
        std::string word;
    };

    NextPanel();
    void ask(const Prompt& prompt, const Focus& focus);

Q_SIGNALS:
    void focusChosen(const NextPanel::Focus& focus);
    void alphaChosen(double alpha);

private:
    void showNext(const Prompt& prompt);
    void showSurprisal(const Prompt& prompt, const Focus& focus);
    void showArithmetic(const Prompt& prompt, const Focus& focus);
    void showAlpha(const Prompt& prompt);

    BarColumns* next_ = new BarColumns(BarColumns::Values::Probabilities);
    TokenStrip* surprisal_ = new TokenStrip;
    TableFigure* steps_ = new TableFigure;
    Card* nextCard_ = new Card("Next token", next_);
    Card* surprisalCard_ = new Card("Surprisal", surprisal_);
    Card* stepsCard_ = new Card("Arithmetic", steps_);
    QSlider* alpha_ = new QSlider(Qt::Horizontal);
    QLabel* alphaValue_ = makeLabel({}, "caption");
    QWidget* alphaRow_ = wrapLayout(makeRow({alphaValue_, alpha_}, 12));
};

}  // namespace lexiscope
