#pragma once

#include <functional>
#include <optional>

#include "core/runs/plan.h"

namespace lexiscope {

/// The callbacks through which a front end follows training and stops it.
struct TrainingWatcher {
    /// Reports progress in reading the text. A stop request ends the run after saving a snapshot.
    Progress progress;
    /// Called a few times a second, with the newest training loss once there is one.
    std::function<void(const RunSummary&, std::optional<double> loss)> onUpdate = [](const RunSummary&,
                                                                                     std::optional<double>) {};
    /// Called when a stored run resumes, which does not happen if another process has claimed the run first.
    std::function<void(const Run&)> onResume = [](const Run&) {};
};

// Both functions train on the calling thread, and return the run once it has finished, stopped or failed.

/// Adds the planned run to the workspace and trains it.
Run trainPlannedRun(Workspace& workspace, RunPlan plan, const TrainingWatcher& watcher = {});

/// Trains a stored run from its newest snapshot, or from the start if it has none.
/// With `onlyIfQueued`, a run that has left the queue in the meantime is returned as it is.
Run resumeRun(Workspace& workspace, const std::string& id, const TrainingWatcher& watcher = {},
              bool onlyIfQueued = false);

}  // namespace lexiscope
