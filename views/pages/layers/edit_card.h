#pragma once

#include "core/runs/model_cache.h"
#include "views/plots/heat_map.h"
#include "views/widgets/card.h"

namespace lexiscope {

/// Which states move when a word is changed.
class EditCard : public Card {
public:
    explicit EditCard(HeatMap* map = new HeatMap);

    void ask(const std::shared_ptr<ModelCache>& cache, const Run& run, const std::string& original,
             const std::string& edited);

private:
    HeatMap* map_;
};

}  // namespace lexiscope
