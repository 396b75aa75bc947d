#pragma once

#include <QPlainTextEdit>

#include "core/queries/knowledge/weat.h"
#include "views/pages/panel.h"
#include "views/pages/query_card.h"
#include "views/plots/signed_bars.h"
#include "views/widgets/table_figure.h"

namespace lexiscope {

/// The word-embedding association test, on the lists in the choice "lists", or else on the four typed ones, whose
/// choices have the names of their options.
class AssociationPanel : public Panel {
public:
    AssociationPanel();
    void ask(const Inquiry& inquiry) override;

private:
    void showList(size_t list, const std::string& text);
    void present(const std::vector<Attempt<Weat>>& attempts, bool fromFile);

    SignedBars* bars_ = new SignedBars(2);
    TableFigure* results_ = new TableFigure;
    QueryCard* resultsCard_ = new QueryCard("Association test (WEAT)", results_);
    Card* barsCard_ = new Card("Each target word", bars_);
    std::array<QPlainTextEdit*, 4> fields_{};
};

}  // namespace lexiscope
