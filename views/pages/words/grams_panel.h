#pragma once

#include "views/pages/panel.h"
#include "views/pages/query_card.h"
#include "views/widgets/card.h"
#include "views/widgets/table_figure.h"
#include "views/widgets/token_strip.h"

namespace lexiscope {

/// A word's character n-grams, with each one's share of its vector.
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
