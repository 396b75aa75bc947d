#pragma once

#include "core/lessons/findings.h"
#include "views/pages/session.h"
#include "views/widgets/card.h"
#include "views/widgets/table_figure.h"

namespace lexiscope {

/// Lists a lesson's steps with their verdicts, and lets the user edit them.
class StepsCard : public Card {
    Q_OBJECT

public:
    explicit StepsCard(Session& session, TableFigure* table = new TableFigure(2));
    void present(const Preparation& preparation, size_t current);

Q_SIGNALS:
    void picked(size_t step);
    /// Carries the lesson's new content and the step to select in it.
    void edited(const Json& content, size_t step);

private:
    void showTable();
    void listViewsToAdd();
    void moveCurrent(int by);

    Session& session_;
    TableFigure* table_;
    Lesson lesson_;
    size_t current_ = 0;
    std::vector<std::optional<Finding>> findings_;
    QPushButton* add_ = makeButton("Add a step", "link");
    QPushButton* notes_ = makeButton("Notes…", "link");
    QPushButton* up_ = makeButton("Move up", "link", [this] { moveCurrent(-1); });
    QPushButton* down_ = makeButton("Move down", "link", [this] { moveCurrent(1); });
    QPushButton* remove_ = makeButton("Remove", "link");
    QWidget* tools_ = wrapLayout(makeFlow({add_, nullptr, notes_, up_, down_, remove_}, 4));
};

}  // namespace lexiscope
