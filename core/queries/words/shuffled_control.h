#pragma once

#include "core/queries/words/space_comparison.h"
#include "core/store/runs.h"

namespace lexiscope {

// Two samples of one text give a word different neighbours, and far more so than two seeds do. So a word counts as
// changed only against a control (Dubossarsky, Weinshall and Grossman 2017): both texts are pooled, shuffled and dealt
// out again at their own sizes, and each run's model is trained on its new share.

/// Whether a control is trained: always, never, or if that takes about a minute at most. That is judged by the sizes of
/// the runs, not by a clock.
enum class ControlWanted { IfQuick, Always, Never };

struct ShuffledControl {
    /// Trains it, unless the workspace's cache has it already.
    ShuffledControl(Workspace& workspace, const Run& first, const Run& second, ControlWanted wanted,
                    const Progress& progress = {});

    SpaceComparison::Control spaces;  ///< Null if there is none.
    std::string note;                 ///< Why not, and what follows from that.
    bool isPostponed = false;         ///< It can be had, for the asking.
};

}  // namespace lexiscope
