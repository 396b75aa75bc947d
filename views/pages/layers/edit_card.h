#pragma once

#include "views/pages/inquiry.h"
#include "views/pages/query_card.h"
#include "views/plots/heat_map.h"

namespace lexiscope {

/// Shows how far each hidden state moves when one word of a sentence is changed.
class EditCard : public QueryCard {
public:
    explicit EditCard(HeatMap* map = new HeatMap);

    void showEdit(const Inquiry& inquiry, const std::string& original, const std::string& edited);

private:
    HeatMap* map_;
};

}  // namespace lexiscope
