#include "views/pages/words/explore_panel.h"

#include <QGridLayout>
#include <QLayoutItem>

#include "core/queries/words/concordance.h"

namespace lexiscope {

ExplorePanel::ExplorePanel(Session& session) : count_(new AnalogyCountCard(session)) {
    QHBoxLayout* columns = makeRow({{left_, 5}, {right_, 6}}, 14);
    right_->addWidget(count_);
    setLayout(makeColumn({suggestions_, {columns, 1}}, 10));
    suggestions_->hide();
    connect(answers_, &AnswersCard::picked, this,
            [this](const std::string& word) { Q_EMIT queryPicked(asQueryWord(word)); });
    connect(answers_, &AnswersCard::answered, this, &ExplorePanel::showAnswered);
}

void ExplorePanel::ask(const Inquiry& inquiry) {
    asked_ = inquiry;
    answers_->showAnswers(inquiry);
    map_->showMap(inquiry);

    // A starter model has no text to quote, so its score takes that card's place and leaves the map its height.
    const bool isStarter = inquiry.runs.front().isStarter();
    usesCard_->setVisible(!isStarter);
    // The card stays where it is while a presentation has borrowed it.
    if (count_->parentWidget() == this && std::exchange(countIsLeft_, isStarter) != isStarter)
        (isStarter ? left_ : right_)->addWidget(count_);
    count_->showCounts(inquiry);
}

void ExplorePanel::showAnswered(const AnswerSummary& summary) {
    while (const std::unique_ptr<QLayoutItem> item{suggestions_->layout()->takeAt(0)}) {
        if (item->widget() != nullptr) item->widget()->deleteLater();
    }
    auto* row = static_cast<QHBoxLayout*>(suggestions_->layout());
    row->addWidget(makeLabel("Did you mean", "muted"));
    for (const std::string& word : summary.suggestions) {
        row->addWidget(makeButton(qString(word), "link", [this, word, summary] {
            Q_EMIT queryPicked(withWordReplaced(summary.text, summary.unknownWord, word));
        }));
    }
    row->addStretch();
    suggestions_->setVisible(!summary.suggestions.empty());
    showUses(summary.subject);
}

void ExplorePanel::showUses(const std::string& word) {
    const Run& run = asked_.runs.front();
    if (word.empty() || !hasRunningText(run)) {
        usesCard_->setTitle("In the corpus");
        usesCard_->setCaption({});
        return usesCard_->showMessage(word.empty()          ? "A word's lines appear here."
                                      : run.corpora.empty() ? "Imported vectors come without their text."
                                                            : "This run learned from pairs, and has no running text.");
    }
    usesCard_->ask<WordLines>(
        asked_.request({word}, {{"k", 200}}), [this, word, colour = run.colour](const Answer<WordLines>& found) {
            const auto& [corpus, rank, lines] = found->sources.front();
            usesCard_->setTitle(qString(inQuotes(word) + " in the corpus"));
            usesCard_->setCaption(qString(fmt::format("{} · {}{}", corpus, countOf(lines.total, "time"),
                                                      rank ? " · rank " + withCommas(*rank + 1) : "")));
            uses_->setUses(lines, colour);
            if (lines.total == 0) usesCard_->showMessage("The corpus does not have it as a whole word.");
        });
}

}  // namespace lexiscope
