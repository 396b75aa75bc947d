#pragma once

#include "core/queries/compare/eval.h"
#include "views/pages/panel.h"
#include "views/pages/query_card.h"
#include "views/plots/interval_rows.h"
#include "views/widgets/table_figure.h"

namespace lexiscope {

/// Several runs on the minimal pairs of the choice "minimal-pairs", with at most "pairs" of each paradigm. The failures
/// are those of the run "failures-of" on the "phenomenon".
class GrammarPanel : public Panel {
public:
    explicit GrammarPanel(Path workspace);
    void ask(const Inquiry& inquiry) override;

private:
    void present(const std::vector<Attempt<Evaluation>>& attempts, const Inquiry& inquiry);

    Path workspace_;
    IntervalRows* rows_ = new IntervalRows;
    TableFigure* totals_ = new TableFigure;
    TableFigure* failures_ = new TableFigure(-1);
    QueryCard* rowsCard_ = new QueryCard("Minimal pairs", rows_);
    Card* totalsCard_ = new Card("Accuracy by run", totals_);
    Card* failuresCard_ = new Card("Wrong choices", failures_);
    QComboBox* source_ = makeCombo("Pairs", setterOf("minimal-pairs"));
    QComboBox* limit_ = comboFor("pairs", "Pairs of each paradigm");
    Words phenomena_;  ///< Of the rows. The first is empty, for the total.
    Words runs_;       ///< The ids in the table of totals.
};

}  // namespace lexiscope
