#pragma once

#include "views/pages/page.h"
#include "views/pages/words/answers_card.h"
#include "views/pages/words/map_card.h"
#include "views/pages/words/scores_panel.h"
#include "views/pages/words/word_completer.h"
#include "views/widgets/text_figures.h"

namespace lexiscope {

class WordsPage : public Page {
public:
    explicit WordsPage(Session& session);
    std::vector<std::string> commands() const override;
    /// The map and the corpus lines are of the first.
    std::vector<Run> shownRuns() const override { return chosenOrNewest(); }
    void pickRun(const std::string& id) override { toggleRun(id); }

private:
    bool fits(const Run& run) const override;
    void refresh() override;
    QWidget* makeExplorer();
    Inquiry inquiry() const;
    size_t mapWords() const;
    void setQuery(const std::string& text);
    void showStatus(const std::vector<Run>& runs);
    void showAnswered(const AnswerSummary& summary);
    void showUses(const std::string& word);

    QLineEdit* query_;
    WordCompleter* completer_;
    Chips* method_;
    Chips* queryWords_;
    Chips* tab_;
    Chips* mapKind_;
    QComboBox* mapRun_;
    QComboBox* mapSize_;
    QWidget* suggestions_ = wrapLayout(makeRow({}, 4));
    QLabel* status_ = makeLabel({}, "warning", Wrap::Yes);
    AnswersCard* answers_ = new AnswersCard;
    ConcordanceFigure* uses_ = new ConcordanceFigure;
    Card* usesCard_ = new Card("In the corpus", uses_, Task::Stale::Finish);
    MapCard* map_ = new MapCard;
    ScoresPanel* scores_ = new ScoresPanel(session().folder());
    Card* empty_ = new Card("There are no word vectors yet");
    QWidget* explorer_;
    QWidget* controls_;
    std::string answeredText_;
};

}  // namespace lexiscope
