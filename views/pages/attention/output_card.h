#pragma once

#include "views/pages/attention/cell_card.h"

namespace lexiscope {

/// Shows the value vectors that the selected query attends to, and their weighted sum.
class OutputCard : public QueryCard {
public:
    explicit OutputCard(VectorsAndEquation* figure = new VectorsAndEquation)
        : QueryCard("Output", figure, Task::Stale::Finish), figure_(figure) {}

    void showScene(const Scene& scene);

private:
    VectorsAndEquation* figure_;
};

}  // namespace lexiscope
