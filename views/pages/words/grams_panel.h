#pragma once

#include "views/pages/words/words_panel.h"
#include "views/widgets/table_figure.h"
#include "views/widgets/token_strip.h"

namespace lexiscope {

/// A word's character n-grams, with each one's share of its vector.
class GramsPanel : public WordsPanel {
public:
    GramsPanel();
    void ask(const Inquiry& inquiry) override;
    std::vector<std::string> commands(const Inquiry& inquiry) const override;

private:
    TokenStrip* tiles_ = new TokenStrip;
    TableFigure* shares_ = new TableFigure(2);
    Card* tilesCard_ = new Card("N-grams", tiles_);
    Card* sharesCard_ = new Card("What each one means", shares_);
    std::string shown_;
};

}  // namespace lexiscope
