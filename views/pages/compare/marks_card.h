#pragma once

#include <QComboBox>

#include "views/pages/query_card.h"
#include "views/pages/session.h"
#include "views/widgets/table_figure.h"

namespace lexiscope {

/// Scores the runs that students handed in on one test file.
class MarksCard : public QueryCard {
public:
    MarksCard(Session& session, std::function<void(const std::string& source)> onChosen,
              TableFigure* table = new TableFigure);
    void showMarks(const Inquiry& inquiry);

private:
    Session& session_;
    TableFigure* table_;
    QComboBox* test_;
};

}  // namespace lexiscope
