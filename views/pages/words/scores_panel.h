#pragma once

#include "core/queries/words/evaluate.h"
#include "views/pages/words/words_panel.h"
#include "views/widgets/table_figure.h"

namespace lexiscope {

/// Scores of the runs on every set at hand; then on one set in detail, with the first run's failures.
class ScoresPanel : public WordsPanel {
public:
    explicit ScoresPanel(const Path& workspace);
    void ask(const Inquiry& inquiry) override;
    std::vector<std::string> commands(const Inquiry& inquiry) const override;

private:
    struct Scored;
    void askForAll(const Inquiry& inquiry, size_t restriction);
    void showScores(Scored scored);
    void showFailures();

    EvaluationRequest::Kind kind_ = EvaluationRequest::Kind::Analogies;
    std::vector<std::string> sources_;
    QComboBox* source_;
    QComboBox* restriction_;
    TableFigure* all_ = new TableFigure;
    Card* allCard_ = new Card("On common items", all_);
    TableFigure* scores_ = new TableFigure;
    TableFigure* failures_ = new TableFigure;
    Card* scoresCard_ = new Card("Scores", scores_);
    Card* failuresCard_ = new Card("Failures", failures_);
    Evaluation first_;
    std::string firstName_;
    std::vector<std::string> queries_;  ///< One for each row of failures on show.
};

}  // namespace lexiscope
