#pragma once

#include <functional>
#include <optional>

#include "core/runs/plan.h"

namespace lexiscope {

/// How a front end follows training and ends it.
struct TrainingWatcher {
    /// Reports reading the text. A stop request ends the run at a snapshot.
    Progress progress;
    /// Called a few times a second, with the newest training loss once there is one.
    std::function<void(const RunSummary&, std::optional<double> loss)> onUpdate = [](const RunSummary&,
                                                                                     std::optional<double>) {};
    /// Called when a stored run is taken up, which does not happen if another process has got to it first.
    std::function<void(const Run&)> onResume = [](const Run&) {};
};

// Both train in this thread until the run ends, and return it as it then is: finished, stopped or failed.

/// Adds the planned run to the workspace and trains it.
Run trainPlannedRun(Workspace& workspace, RunPlan plan, const TrainingWatcher& watcher = {});

/// Trains a stored run from its newest snapshot, or from the start if it has none.
/// With `onlyIfQueued`, a run that has left the queue in the meantime is returned as it is.
Run resumeRun(Workspace& workspace, const std::string& id, const TrainingWatcher& watcher = {},
              bool onlyIfQueued = false);

/// The run that has been in the queue longest, of `runs` as listRuns orders them.
const Run* nextInQueue(const std::vector<Run>& runs);

}  // namespace lexiscope
