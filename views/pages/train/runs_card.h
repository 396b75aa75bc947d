#pragma once

#include "views/pages/background_action.h"
#include "views/pages/page.h"
#include "views/widgets/card.h"
#include "views/widgets/table_figure.h"

namespace lexiscope {

/// Lists the queue in its order and then all other runs, with buttons that act on the chosen one.
class RunsCard : public Card {
    Q_OBJECT

public:
    explicit RunsCard(Session& session, TableFigure* table = new TableFigure(0));
    void showRuns(const std::optional<Run>& chosen);

Q_SIGNALS:
    void picked(const std::string& id);
    void duplicateWanted(const Run& run);

private:
    QMenu* makeMoreMenu();
    void editText(const QString& title, const std::string& current,
                  void (*store)(Workspace&, const std::string&, const std::string&));
    void deleteChosen();
    void moveChosen(ptrdiff_t places);
    void exportChosen(const std::string& format);

    Session& session_;
    Run chosen_;
    Words listed_;   ///< The id of the run in each row.
    Words waiting_;  ///< The queued runs, in order.
    Words batch_;    ///< The runs of the chosen one's sweep.
    TableFigure* table_;
    BackgroundAction* action_ = new BackgroundAction(session_);
    QPushButton* stop_ = makeButton("Stop");
    QPushButton* resume_ = makeButton("Resume");
    QPushButton* open_ = makeButton("Open", "", [this] {
        Q_EMIT session_.navigate({homePageOf(chosen_), {chosen_.id}});
    });
    QPushButton* duplicate_ = makeButton("Duplicate", "", [this] { Q_EMIT duplicateWanted(Run(chosen_)); });
    QPushButton* earlier_ = makeButton("Earlier", "", [this] { moveChosen(-1); });
    QPushButton* later_ = makeButton("Later", "", [this] { moveChosen(1); });
    QPushButton* first_ = makeButton("Next", "", [this] { moveChosen(-std::ssize(waiting_)); });
    QPushButton* compare_ = makeButton("Compare the sweep", "", [this] {
        Q_EMIT session_.navigate({"compare", batch_});
    });
    QPushButton* more_ = makeButton("More…");
    QList<QAction*> changes_;  ///< The actions that a starter model does not allow.
    QMenu* exportMenu_ = nullptr;
};

}  // namespace lexiscope
