#pragma once

#include "views/pages/session.h"
#include "views/widgets/card.h"
#include "views/widgets/table_figure.h"

namespace lexiscope {

/// The runs that were handed in, scored on one test file.
class MarksCard : public Card {
public:
    MarksCard(Session& session, std::function<void(const std::string& source)> onChosen,
              TableFigure* table = new TableFigure);
    void ask(const std::vector<Run>& runs, const std::string& source);

private:
    Session& session_;
    TableFigure* table_;
    QComboBox* test_;
};

}  // namespace lexiscope
