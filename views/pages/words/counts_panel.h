#pragma once

#include "views/pages/count_cards.h"
#include "views/widgets/text_figures.h"

namespace lexiscope {

/// Shows a count-based run's co-occurrence matrix as counts, weights and SVD factors, with the arithmetic and the
/// sentences behind one cell.
class CountsPanel : public Panel {
public:
    CountsPanel();

    void ask(const Inquiry& inquiry) override;

private:
    void showSentences(const Answer<CountExcerpt>& excerpt, const Run& run, QPoint cell);
    void searchFor(const Inquiry& inquiry);

    CountCards cards_{*this};
    ConcordanceFigure* sentences_ = new ConcordanceFigure;
    TableFigure* documents_ = new TableFigure(2);
    Card* sentencesCard_ = new Card("Its sentences", sentences_);
    QueryCard* documentsCard_ = new QueryCard("Documents", documents_);
};

}  // namespace lexiscope
