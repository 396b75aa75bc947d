#include "views/pages/words/counts_panel.h"

#include <QRect>
#include <QSignalBlocker>

#include "core/queries/words/search.h"

namespace lexiscope {
namespace {

constexpr size_t sentencesShown = 100;

}  // namespace

CountsPanel::CountsPanel() {
    cards_.counts->addBelow(cards_.windowSlider);
    cards_.counts->lead({cards_.weights, cards_.factors, cards_.cell, sentencesCard_});
    setLayout(makeColumn({{sharedRow({cards_.counts, cards_.weights, cards_.factors}, {7, 7, 4}), 3},
                          {sharedRow({cards_.cell, sentencesCard_, documentsCard_}, {3, 2, 2}), 2}}));
}

void CountsPanel::ask(const Inquiry& inquiry) {
    searchFor(inquiry);
    cards_.counts->ask<CountExcerpt>(
        inquiry.request(unlessBlank(inquiry.choice("inside")),
                        {{"window", inquiry.count("window", 0, 0, 1000)}, {"k", sentencesShown}}),
        [this, inquiry](const Answer<CountExcerpt>& excerpt) {
            cards_.windowSlider->setVisible(excerpt->recipe().window > 0);
            showSentences(excerpt, inquiry.runs.front(), cards_.present(*excerpt, inquiry.runs.front().name, inquiry));
        },
        CountCards::lookOf(inquiry));
}

void CountsPanel::showSentences(const Answer<CountExcerpt>& excerpt, const Run& run, QPoint cell) {
    sentencesCard_->load(
        {cards_.counts->commands(), run.colour},
        [=](const Progress&) { return excerpt->sentences(cell.y(), cell.x(), sentencesShown); },
        [this, colour = run.colour](Concordance found) {
            sentencesCard_->setCaption(
                qString(found.total == 0 ? "They never co-occur" : countOf(found.total, "use") + " of the row's word"));
            sentences_->setUses(std::move(found), colour);
        });
}

void CountsPanel::searchFor(const Inquiry& inquiry) {
    const bool searches = signatureOf<DocumentRanking>().accepts(inquiry.runs.front());
    documentsCard_->setVisible(searches);
    if (!searches || trimmed(inquiry.choice("inside")).empty())
        return documentsCard_->showMessage("Type some words to search for.");
    documentsCard_->setCaption("By their cosine to the typed words");
    documentsCard_->ask<DocumentRanking>(
        inquiry.request({inquiry.choice("inside")}, {{"k", 30}}),
        [this](const Answer<DocumentRanking>& found) { documents_->setTable(found->documents); });
}

}  // namespace lexiscope
