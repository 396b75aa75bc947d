#pragma once

#include "core/queries/compare/eval.h"
#include "core/queries/words/evaluation_sets.h"
#include "views/pages/panel.h"
#include "views/pages/query_card.h"
#include "views/widgets/card.h"
#include "views/widgets/table_figure.h"

namespace lexiscope {

/// Scores the runs on every available evaluation set, and on one set in detail, with the first run's failures.
class ScoresPanel : public Panel {
public:
    explicit ScoresPanel(const Path& workspace);
    void ask(const Inquiry& inquiry) override;

private:
    void showScores(const std::vector<Attempt<Evaluation>>& attempts, const Inquiry& inquiry);
    void showFailures();

    bool analogies_ = true;
    std::vector<std::string> sources_;
    QComboBox* source_ = makeCombo("Evaluation set", setterOf("set"));
    QComboBox* restriction_ = comboFor("restrict-vocab", "Candidate words");
    TableFigure* all_ = new TableFigure;
    QueryCard* allCard_ = new QueryCard("On common items", all_);
    TableFigure* scores_ = new TableFigure;
    TableFigure* failures_ = new TableFigure;
    QueryCard* scoresCard_ = new QueryCard("Scores", scores_);
    Card* failuresCard_ = new Card("Failures", failures_);
    VectorEvaluation first_;
    std::string firstName_;
    std::vector<std::string> queries_;  ///< The query of each row in the table of failures.
};

}  // namespace lexiscope
