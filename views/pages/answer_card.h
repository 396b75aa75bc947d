#pragma once

#include "core/runs/model_cache.h"
#include "views/widgets/card.h"
#include "views/widgets/token_strip.h"

namespace lexiscope {

/// One task's answer for a typed text.
class AnswerCard : public Card {
    Q_OBJECT

public:
    explicit AnswerCard(TokenStrip* strip = new TokenStrip)
        : Card("Labels", strip, Task::Stale::Finish), strip_(strip) {}

    /// The second text counts only for a task that has one; choices have "|" between them. With neither text, it
    /// answers an example.
    void ask(const std::shared_ptr<ModelCache>& cache, const Run& run, const std::string& name, const std::string& text,
             const std::string& second);

    bool wantsPair() const { return !secondName_.isEmpty(); }
    /// What the second text is, if there is one.
    const QString& secondName() const { return secondName_; }
    /// The texts of the answer on show.
    const Words& texts() const { return texts_; }

Q_SIGNALS:
    void kindKnown();

private:
    TokenStrip* strip_;
    QString secondName_;
    Words texts_;
};

}  // namespace lexiscope
