#pragma once

#include "core/queries/compare/eval.h"
#include "core/queries/words/evaluation_sets.h"
#include "views/pages/panel.h"
#include "views/pages/query_card.h"
#include "views/widgets/card.h"
#include "views/widgets/table_figure.h"

namespace lexiscope {

/// Scores of the runs on every set at hand; then on one set in detail, with the first run's failures.
class ScoresPanel : public Panel {
public:
    explicit ScoresPanel(const Path& workspace);
    void ask(const Inquiry& inquiry) override;

private:
    void showScores(const std::vector<Attempt<Evaluation>>& attempts, const Inquiry& inquiry);
    void showFailures();

    bool analogies_ = true;
    std::vector<std::string> sources_;
    QComboBox* source_;
    QComboBox* restriction_;
    TableFigure* all_ = new TableFigure;
    QueryCard* allCard_ = new QueryCard("On common items", all_);
    TableFigure* scores_ = new TableFigure;
    TableFigure* failures_ = new TableFigure;
    QueryCard* scoresCard_ = new QueryCard("Scores", scores_);
    Card* failuresCard_ = new Card("Failures", failures_);
    VectorEvaluation first_;
    std::string firstName_;
    std::vector<std::string> queries_;  ///< One for each row of failures on show.
};

}  // namespace lexiscope
