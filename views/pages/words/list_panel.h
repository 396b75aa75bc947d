#pragma once

#include "views/pages/words/map_card.h"
#include "views/pages/words/words_panel.h"
#include "views/plots/heat_map.h"

namespace lexiscope {

/// Chosen words: the cosines between them, the odd one out, and a map of them alone.
class ListPanel : public WordsPanel {
public:
    ListPanel();
    void ask(const Inquiry& inquiry) override;
    std::vector<std::string> commands(const Inquiry& inquiry) const override;

private:
    void openList();

    HeatMap* cosines_ = new HeatMap;
    Card* cosinesCard_ = new Card("Similarity", cosines_);
    MapCard* map_ = new MapCard(*this, MapCard::Scope::List);
    Inquiry asked_;
    std::vector<std::string> shown_;
};

}  // namespace lexiscope
