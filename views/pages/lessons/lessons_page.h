#pragma once

#include "views/pages/background_action.h"
#include "views/pages/lessons/steps_card.h"
#include "views/pages/page.h"

namespace lexiscope {

class LessonsPage : public Page {
public:
    explicit LessonsPage(Session& session);
    std::vector<std::string> commands() const override;

private:
    struct Shelf {
        std::vector<Preparation> all;
        size_t chosen = 0;
    };

    bool fits(const Run& run) const override;
    void refresh() override;
    void showShelf();
    QMenu* makeMoreMenu();
    const Preparation& chosen() const { return shelf_.all.at(shelf_.chosen); }
    size_t step() const;

    void prepare();
    void askForHandouts();
    void askForTitle(bool isNew);
    void askForFile();
    void saveToFile();
    void deleteChosen();
    /// Runs `work` in the background, and then shows the lesson that it returns, at step `stepAfter`.
    void alter(std::function<Lesson(Workspace&)> work, size_t stepAfter = 0);

    Shelf shelf_;
    int preparations_ = 0;  ///< Forces a reload, since preparing may change nothing that the session watches.
    BackgroundAction* action_ = new BackgroundAction(session());
    TableFigure* list_ = new TableFigure(1);
    Card* listCard_ = new Card("Lessons", list_, Task::Stale::Finish);
    Card* about_ = new Card("Lesson");
    StepsCard* steps_ = new StepsCard(session());
    QLabel* problem_ = makeLabel({}, "error", Wrap::Yes);
    QComboBox* corpus_ = makeCombo("Corpus", [this](const std::string& source) { choose("corpus", source); });
    QPushButton* prepare_ = makeButton("Prepare", "primary", [this] { prepare(); });
    QPushButton* stop_ = makeButton("Stop");
    QPushButton* present_ =
        makeButton("Present the lesson", "primary", [this] { Q_EMIT session().teach(chosen(), step(), true); });
    QPushButton* open_ = makeButton("Open", "", [this] { Q_EMIT session().teach(chosen(), step(), false); });
    QPushButton* handouts_ = makeButton("Hand-outs…", "", [this] { askForHandouts(); });
    QPushButton* more_ = makeButton("More…");
    std::vector<QAction*> ownActions_;
};

}  // namespace lexiscope
