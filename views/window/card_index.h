#pragma once

#include <string_view>
#include <vector>

namespace lexiscope {

/// Where to find a card, so that the command palette need not build every page.
struct IndexedCard {
    const char* kind;  ///< As in Card::kind().
    const char* page;
    const char* tab = "";
    std::string_view capability;  ///< If the page shows the card only for some runs, what they have.
    const char* about = "";       ///< Other words by which a user may look for it.
};

const std::vector<IndexedCard>& cardIndex();

}  // namespace lexiscope
