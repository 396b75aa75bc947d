#pragma once

#include "views/pages/words/words_panel.h"
#include "views/plots/bar_columns.h"

namespace lexiscope {

/// The neighbours of each sense of a word.
class SensesPanel : public WordsPanel {
public:
    SensesPanel();
    void ask(const Inquiry& inquiry) override;
    std::vector<std::string> commands(const Inquiry& inquiry) const override;

private:
    BarColumns* bars_ = new BarColumns;
    Card* card_ = new Card("Senses", bars_);
    std::string shown_;
};

}  // namespace lexiscope
