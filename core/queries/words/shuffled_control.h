#pragma once

#include "core/queries/words/space_comparison.h"
#include "core/store/runs.h"

namespace lexiscope {

// Two samples of one text give a word different neighbours, far more so than two seeds do. A word therefore counts as
// changed only against a control (Dubossarsky, Weinshall and Grossman 2017): both texts are pooled, shuffled and split
// again at their original sizes, and each run's model is retrained on its new text.

/// When to train the control. IfQuick trains it if the corpus sizes and epochs suggest at most about a minute.
enum class ControlWanted { IfQuick, Always, Never };

struct ShuffledControl {
    /// Trains the control models, unless the workspace's cache already has them.
    ShuffledControl(Workspace& workspace, const Run& first, const Run& second, ControlWanted wanted,
                    const Progress& progress = {});

    SpaceComparison::Control spaces;  ///< Null if there is no control.
    std::string note;                 ///< Explains why there is no control.
    bool isPostponed = false;         ///< Whether ControlWanted::Always would train the missing control.
};

}  // namespace lexiscope
