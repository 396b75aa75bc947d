#pragma once

#include "views/pages/query_card.h"
#include "views/widgets/task.h"
#include "views/widgets/token_strip.h"

namespace lexiscope {

/// One task's answer for a typed text.
class AnswerCard : public QueryCard {
    Q_OBJECT

public:
    explicit AnswerCard(TokenStrip* strip = new TokenStrip)
        : QueryCard("Labels", strip, Task::Stale::Finish), strip_(strip) {}

    /// The choice "second" counts only for a task that has one; choices have "|" between them. With neither text, it
    /// answers an example.
    void showLabels(const Inquiry& inquiry, const Run& run, const std::string& name, const std::string& text);

    bool wantsPair() const { return !secondName_.isEmpty(); }
    /// What the second text is, if there is one.
    const QString& secondName() const { return secondName_; }

Q_SIGNALS:
    void kindKnown();

private:
    TokenStrip* strip_;
    QString secondName_;
};

}  // namespace lexiscope
