#pragma once

#include "views/pages/page.h"
#include "views/widgets/card.h"
#include "views/widgets/table_figure.h"

namespace lexiscope {

class HomePage : public Page {
public:
    explicit HomePage(Session& session);
    std::vector<std::string> commands() const override;

private:
    void refresh() override;
    void listViewsToDelete();

    TableFigure* runs_ = new TableFigure;
    TableFigure* views_ = new TableFigure;
    Card* runsCard_ = new Card("Recent runs", runs_);
    Card* viewsCard_ = new Card("Saved views", views_);
    QPushButton* deleteView_ = makeButton("Delete a view…", "link");
};

}  // namespace lexiscope
