#pragma once

#include <QComboBox>

#include "views/pages/attention/scene.h"
#include "views/pages/query_card.h"
#include "views/plots/thumbnail_grid.h"
#include "views/widgets/epoch_slider.h"

namespace lexiscope {

/// Every head of one run in small, in its place or in the order of a habit.
class HeadsCard : public QueryCard {
    Q_OBJECT

public:
    explicit HeadsCard(ThumbnailGrid* grid = new ThumbnailGrid);
    void showScene(const Scene& scene, const std::string& sort, bool named);

Q_SIGNALS:
    /// Changes to the run's own choices.
    void chosen(const Json& changes);
    void sortChosen(const std::string& sort);

private:
    ThumbnailGrid* grid_;
    QComboBox* sort_;
    EpochSlider* slider_ = new EpochSlider;
    std::vector<Head> order_;
    Head current_;
};

}  // namespace lexiscope
