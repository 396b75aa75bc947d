#pragma once

#include <QComboBox>

#include "core/queries/attention/attention.h"
#include "views/pages/query_card.h"
#include "views/pages/session.h"
#include "views/plots/figure_row.h"
#include "views/plots/heat_map.h"

namespace lexiscope {

/// Shows one layer's attention before and after fine-tuning.
class ShiftCard : public QueryCard {
    Q_OBJECT

public:
    explicit ShiftCard(Session& session, FigureRow* row = new FigureRow);

    /// `layer` counts from 0, and is clamped to the top layer.
    void showShift(const Inquiry& inquiry, const std::string& text, size_t layer);

Q_SIGNALS:
    void chosen(size_t layer);

private:
    void present(const std::vector<Attempt<AttentionQuery>>& sides, size_t layer);

    Session& session_;
    FigureRow* row_;
    std::array<HeatMap*, 2> maps_{new HeatMap, new HeatMap};
    QComboBox* layer_ = makeCombo("Layer", [this](const std::string& layer) { Q_EMIT chosen(std::stoul(layer)); });
    ViewState everyHead_;
};

}  // namespace lexiscope
