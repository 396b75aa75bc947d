#pragma once

#include "views/pages/panel.h"
#include "views/pages/query_card.h"
#include "views/widgets/card.h"
#include "views/widgets/table_figure.h"
#include "views/widgets/token_strip.h"

namespace lexiscope {

/// Shows a word's character n-grams, and how much each contributes to its embedding.
class GramsPanel : public Panel {
public:
    GramsPanel();
    void ask(const Inquiry& inquiry) override;

private:
    TokenStrip* tiles_ = new TokenStrip;
    TableFigure* shares_ = new TableFigure(2);
    QueryCard* tilesCard_ = new QueryCard("N-grams", tiles_);
    Card* sharesCard_ = new Card("What each one means", shares_);
};

}  // namespace lexiscope
