#pragma once

#include <QComboBox>

#include "views/pages/attention/scene.h"
#include "views/pages/query_card.h"
#include "views/plots/thumbnail_grid.h"
#include "views/widgets/epoch_slider.h"

namespace lexiscope {

/// Shows a thumbnail of every attention head of one run, arranged by layer or ranked by a head metric.
class HeadsCard : public QueryCard {
    Q_OBJECT

public:
    explicit HeadsCard(ThumbnailGrid* grid = new ThumbnailGrid);
    void showScene(const Scene& scene, const std::string& sort, bool named);

Q_SIGNALS:
    /// Carries a patch to the choices of this run; see Scene.
    void chosen(const Json& changes);
    void sortChosen(const std::string& sort);

private:
    ThumbnailGrid* grid_;
    QComboBox* sort_ = makeCombo("Order of the heads", [this](const std::string& sort) { Q_EMIT sortChosen(sort); });
    EpochSlider* slider_ = new EpochSlider;
    std::vector<Head> order_;
    Head current_;
};

}  // namespace lexiscope
