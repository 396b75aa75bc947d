#pragma once

#include <vector>

#include "core/runs/plan.h"

namespace lexiscope {

/// A request for every combination of its varied values; the request itself if it varies none.
std::vector<RunRequest> expandSweep(const RunRequest& request);

/// The plans hold no training data. `earlier` may have their text already.
std::vector<RunPlan> planRuns(const Path& workspace, const std::vector<RunRequest>& requests,
                              const Progress& progress = {}, const RunPlan* earlier = nullptr);

/// Checks every request before it adds any, so that a bad value leaves no half of a sweep behind.
std::vector<Run> addRuns(Workspace& workspace, const std::vector<RunRequest>& requests, Status status,
                         const Progress& progress = {}, const RunPlan* earlier = nullptr);

}  // namespace lexiscope
