#pragma once

#include "views/pages/panel.h"
#include "views/pages/words/analogy_count_card.h"
#include "views/pages/words/answers_card.h"
#include "views/pages/words/map_card.h"
#include "views/widgets/task.h"
#include "views/widgets/text_figures.h"

namespace lexiscope {

/// Shows a query's answers, a concordance of its main word, and the map of the embeddings.
class ExplorePanel : public Panel {
public:
    explicit ExplorePanel(Session& session);
    void ask(const Inquiry& inquiry) override;

private:
    void showAnswered(const AnswerSummary& summary);
    void showUses(const std::string& word);

    QWidget* suggestions_ = wrapLayout(makeRow({}, 4));
    AnswersCard* answers_ = new AnswersCard;
    ConcordanceFigure* uses_ = new ConcordanceFigure;
    QueryCard* usesCard_ = new QueryCard("In the corpus", uses_, Task::Stale::Finish);
    MapCard* map_ = new MapCard(*this, MapCard::Scope::Frequent);
    AnalogyCountCard* count_;
    QVBoxLayout* left_ = makeColumn({{answers_, 2}, {usesCard_, 1}});
    QVBoxLayout* right_ = makeColumn({{map_, 1}});
    Inquiry asked_;
    bool countIsLeft_ = false;
};

}  // namespace lexiscope
