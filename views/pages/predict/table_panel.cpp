#include "views/pages/predict/table_panel.h"

#include "views/pages/predict/alpha.h"

namespace lexiscope {

TablePanel::TablePanel() {
    cards_.probabilities->addBelow(alpha_);
    setLayout(makeColumn({{sharedRow({cards_.counts, cards_.probabilities}, {2, 3}), 3},
                          {sharedRow({cards_.sentence, cards_.arithmetic}, {1, 1}), 2}}));
}

void TablePanel::ask(const Inquiry& inquiry) {
    showAlpha(*alpha_, inquiry);
    cards_.probabilities->ask<NgramTable>(
        requestWithAlpha(inquiry, inquiry.runs.front(), Json::object()),
        [this, inquiry](const Answer<NgramTable>& table) { cards_.present(table, inquiry); },
        NgramCards::lookOf(inquiry));
}

}  // namespace lexiscope
