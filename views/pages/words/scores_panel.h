#pragma once

#include "core/jobs/evaluate.h"
#include "views/pages/words/inquiry.h"
#include "views/widgets/card.h"
#include "views/widgets/table_figure.h"

namespace lexiscope {

/// Scores of the runs on an analogy or similarity set, and the first run's failures.
class ScoresPanel : public QWidget {
    Q_OBJECT

public:
    explicit ScoresPanel(const Path& workspace);
    void ask(const Inquiry& inquiry, const std::string& source, size_t restriction);
    /// The flag of `eval` that takes the set on show.
    const char* flag() const { return kind_ == EvaluationRequest::Kind::Similarity ? "similarity" : "analogies"; }

Q_SIGNALS:
    void sourceChosen(const std::string& source);
    void restrictionChosen(size_t words);
    void queryPicked(const std::string& query);

private:
    struct Scored;
    void showScores(Scored scored);
    void showFailures();

    EvaluationRequest::Kind kind_ = EvaluationRequest::Kind::Analogies;
    std::vector<Option> sources_;
    QComboBox* source_;
    QComboBox* restriction_;
    TableFigure* scores_ = new TableFigure;
    TableFigure* failures_ = new TableFigure;
    Card* scoresCard_ = new Card("Scores", scores_);
    Card* failuresCard_ = new Card("Failures", failures_);
    Evaluation first_;
    std::string firstName_;
    std::vector<std::string> queries_;  ///< One for each row of failures on show.
};

}  // namespace lexiscope
