#pragma once

#include "core/queries/language/gates.h"
#include "views/pages/panel.h"
#include "views/pages/query_card.h"
#include "views/plots/heat_map.h"
#include "views/widgets/chips.h"
#include "views/widgets/table_figure.h"
#include "views/widgets/worked_figure.h"

namespace lexiscope {

/// Shows an LSTM's gates and states over the text. The choice "part" is shown for every unit of a "layer", and every
/// part is shown for one "unit".
class GatesPanel : public Panel {
public:
    GatesPanel();

    void ask(const Inquiry& inquiry) override;

private:
    void present(const GateReading& reading, size_t part, size_t unit);

    HeatMap* map_ = new HeatMap(HeatMap::Outline::Column);
    WorkedFigure* unit_ = new WorkedFigure;
    QueryCard* mapCard_ = new QueryCard("Gates", map_);
    Card* unitCard_ = new Card("One unit", unit_);
    Chips* part_;
    QComboBox* layer_ = comboFor("layer", "Layer");
    std::vector<size_t> order_;  ///< The unit in each column.
};

}  // namespace lexiscope
