#include "views/widgets/epoch_slider.h"

#include "core/runs/models.h"

namespace lexiscope {
namespace {

QString epochLabel(double epoch) {
    return epoch == 0 ? "untrained" : qString(epochName(epoch));
}

}  // namespace

EpochSlider::EpochSlider() {
    setLayout(makeRow({makeLabel("Epoch", "caption"), slider_, epoch_}, 12));
    slider_->setAccessibleName("Epoch");
    slider_->setPageStep(1);
    slider_->setMinimumWidth(70);
    epoch_->setMinimumWidth(epoch_->fontMetrics().horizontalAdvance(epochLabel(0)));
    hide();
    connect(slider_, &QSlider::valueChanged, this, [this](int index) {
        const double epoch = snapshots_.at(index).position.epoch;
        epoch_->setText(epochLabel(epoch));
        Q_EMIT chosen(&snapshots_.at(index) == &chosenSnapshot(snapshots_) ? std::nullopt : std::optional(epoch));
    });
}

void EpochSlider::setSnapshots(std::vector<StoredSnapshot> snapshots, size_t current) {
    snapshots_ = std::move(snapshots);
    setVisible(snapshots_.size() > 1);
    const QSignalBlocker quiet(slider_);
    slider_->setMaximum(static_cast<int>(snapshots_.size()) - 1);
    if (slider_->isSliderDown()) return;
    slider_->setValue(static_cast<int>(current));
    epoch_->setText(epochLabel(snapshots_.at(current).position.epoch));
}

}  // namespace lexiscope
