#pragma once

#include <QLabel>

#include "core/store/snapshots.h"
#include "views/widgets/controls.h"

namespace lexiscope {

/// Moves through a run's snapshots. It hides itself unless there are several.
class EpochSlider : public QWidget {
    Q_OBJECT

public:
    EpochSlider();
    void setSnapshots(std::vector<StoredSnapshot> snapshots, size_t current);

Q_SIGNALS:
    /// `epoch` is empty for the run's default snapshot.
    void chosen(std::optional<double> epoch);

private:
    QSlider* slider_ = new QSlider(Qt::Horizontal);
    QLabel* epoch_ = makeLabel({}, "caption");
    std::vector<StoredSnapshot> snapshots_;
};

}  // namespace lexiscope
