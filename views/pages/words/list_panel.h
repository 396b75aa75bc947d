#pragma once

#include "views/pages/panel.h"
#include "views/pages/words/map_card.h"
#include "views/plots/heat_map.h"

namespace lexiscope {

/// Shows a list of words: their cosine similarities, the odd one out, and a map of those words alone.
class ListPanel : public Panel {
public:
    ListPanel();
    void ask(const Inquiry& inquiry) override;

private:
    HeatMap* cosines_ = new HeatMap;
    QueryCard* cosinesCard_ = new QueryCard("Similarity", cosines_);
    MapCard* map_ = new MapCard(*this, MapCard::Scope::List);
};

}  // namespace lexiscope
