#pragma once

#include <QPlainTextEdit>

#include "views/pages/background_action.h"
#include "views/pages/count_cards.h"
#include "views/pages/ngram_cards.h"
#include "views/widgets/card_deck.h"

namespace lexiscope {

/// A text to type or paste, beside the tables that are counted from it. Its choices are "lines", their "name", the
/// stored corpus that they are "editing", a "sentence" to score, and the options of the Whiteboard query.
class WhiteboardPanel : public Panel {
public:
    explicit WhiteboardPanel(Session& session);

    /// Shows n-grams, or co-occurrences if the choice "tab" is "pairs".
    void ask(const Inquiry& inquiry) override;

private:
    /// Stores the lines as a corpus, and passes its source to `then`.
    void save(std::function<void(const std::string&)> then);
    void train();

    Session& session_;
    Json options_;
    std::string editing_;
    QPlainTextEdit* lines_ = new QPlainTextEdit;
    QLineEdit* name_ = makeField("Name of the text", "my text");
    BackgroundAction* action_ = new BackgroundAction(session_);
    QLineEdit* sentence_ = makeField("Sentence", "A sentence to score");
    QComboBox* order_ = comboFor("order", "Order");
    QComboBox* smoothing_ = makeCombo("Smoothing", setterOf("smoothing"));
    AlphaSlider* alpha_ = new AlphaSlider(*this);
    NgramCards ngrams_{*this};
    CountCards pairs_{*this};
    Chips* matrix_ =
        new Chips("Matrix", {{"counts", "Counts"}, {"weights", "PPMI"}, {"factors", "SVD"}}, setterOf("matrix"));
    CardDeck* matrices_ = new CardDeck(matrix_, {pairs_.counts, pairs_.weights, pairs_.factors});
    QWidget* ngramTables_ = wrapLayout(sharedRow({ngrams_.counts, ngrams_.probabilities}, {9, 10}));
    QWidget* ngramWorking_ = wrapLayout(sharedRow({ngrams_.sentence, ngrams_.arithmetic}, {9, 10}));
    QWidget* pairWorking_ = wrapLayout(makeRow({pairs_.cell}));
};

}  // namespace lexiscope
