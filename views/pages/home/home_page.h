#pragma once

#include "views/pages/background_action.h"
#include "views/pages/page.h"
#include "views/widgets/card.h"
#include "views/widgets/table_figure.h"

namespace lexiscope {

class HomePage : public Page {
public:
    explicit HomePage(Session& session);
    std::vector<std::string> commands() const override;
    /// Imports the bundles and reports the outcome on this page.
    void receive(const std::vector<Path>& bundles);

private:
    void refresh() override;
    void listViewsToDelete();

    BackgroundAction* action_ = new BackgroundAction(session());
    TableFigure* runs_ = new TableFigure;
    TableFigure* views_ = new TableFigure;
    Card* runsCard_ = new Card("Recent runs", runs_);
    Card* viewsCard_ = new Card("Saved views", views_);
    QPushButton* deleteView_ = makeButton("Delete a view…", "link");
};

}  // namespace lexiscope
