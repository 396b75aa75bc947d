#pragma once

#include "views/pages/attention/scene.h"
#include "views/pages/query_card.h"
#include "views/plots/heat_map.h"
#include "views/widgets/task.h"

namespace lexiscope {

/// Shows how the selected attention weight is computed from its query and key.
class CellCard : public QueryCard {
public:
    explicit CellCard(HeatMap* vectors = new HeatMap)
        : QueryCard("Arithmetic", vectors, Task::Stale::Finish), vectors_(vectors) {}

    void showScene(const Scene& scene);

private:
    HeatMap* vectors_;
};

}  // namespace lexiscope
