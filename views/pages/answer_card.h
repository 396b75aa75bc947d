#pragma once

#include "views/pages/query_card.h"
#include "views/widgets/task.h"
#include "views/widgets/token_strip.h"

namespace lexiscope {

/// Shows the labels that a trained task predicts for a typed text.
class AnswerCard : public QueryCard {
    Q_OBJECT

public:
    explicit AnswerCard(TokenStrip* strip = new TokenStrip)
        : QueryCard("Labels", strip, Task::Stale::Finish), strip_(strip) {}

    /// The choice "second" is the second text of a pair, or multiple-choice options separated by "|". If both texts are
    /// blank, the card labels an example from the task.
    void showLabels(const Inquiry& inquiry, const Run& run, const std::string& name, const std::string& text);

    bool wantsPair() const { return !secondName_.isEmpty(); }
    /// Describes the second text that the task takes; empty if it takes none.
    const QString& secondName() const { return secondName_; }

Q_SIGNALS:
    void kindKnown();

private:
    TokenStrip* strip_;
    QString secondName_;
};

}  // namespace lexiscope
