#pragma once

#include "views/pages/panel.h"
#include "views/pages/query_card.h"
#include "views/plots/bar_columns.h"

namespace lexiscope {

/// Shows the nearest neighbours of each sense of a word.
class SensesPanel : public Panel {
public:
    SensesPanel();
    void ask(const Inquiry& inquiry) override;

private:
    BarColumns* bars_ = new BarColumns;
    QueryCard* card_ = new QueryCard("Senses", bars_);
};

}  // namespace lexiscope
