#pragma once

#include "core/jobs/library.h"
#include "views/plots/heat_map.h"
#include "views/widgets/card.h"

namespace lexiscope {

/// Which states move when a word is changed.
class EditCard : public Card {
public:
    explicit EditCard(HeatMap* map = new HeatMap);

    void ask(const std::shared_ptr<Library>& library, const Run& run, const std::string& original,
             const std::string& edited);

private:
    HeatMap* map_;
};

}  // namespace lexiscope
