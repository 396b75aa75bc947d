#pragma once

#include "views/pages/words/answers_card.h"
#include "views/pages/words/map_card.h"
#include "views/pages/words/words_panel.h"
#include "views/widgets/text_figures.h"

namespace lexiscope {

/// A query's answers, its subject's lines in the corpus, and the map.
class ExplorePanel : public WordsPanel {
public:
    ExplorePanel();
    void ask(const Inquiry& inquiry) override;
    std::vector<std::string> commands(const Inquiry& inquiry) const override;

private:
    void showAnswered(const AnswerSummary& summary);
    void showUses(const std::string& word);

    QWidget* suggestions_ = wrapLayout(makeRow({}, 4));
    AnswersCard* answers_ = new AnswersCard;
    ConcordanceFigure* uses_ = new ConcordanceFigure;
    Card* usesCard_ = new Card("In the corpus", uses_, Task::Stale::Finish);
    MapCard* map_ = new MapCard(*this, MapCard::Scope::Frequent);
    Inquiry asked_;
    std::string answeredText_;
};

}  // namespace lexiscope
