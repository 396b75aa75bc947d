#pragma once

#include "views/pages/inquiry.h"
#include "views/pages/query_card.h"
#include "views/plots/bar_columns.h"

namespace lexiscope {

/// What the other cards of the page need to know about the answers.
struct AnswerSummary {
    std::string text;     ///< The query that was answered, which may be the worked example.
    std::string subject;  ///< The word to show in its corpus: the first answer of a sum, or the word asked about.
    std::string unknownWord;
    std::vector<std::string> suggestions;
};

/// Shows each run's nearest neighbours or analogy answers, side by side.
class AnswersCard : public QueryCard {
    Q_OBJECT

public:
    explicit AnswersCard(BarColumns* bars = new BarColumns);
    void showAnswers(const Inquiry& inquiry);

Q_SIGNALS:
    void answered(const AnswerSummary& summary);
    void picked(const std::string& word);

private:
    BarColumns* bars_;
};

}  // namespace lexiscope
