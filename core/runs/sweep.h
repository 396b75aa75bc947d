#pragma once

#include <vector>

#include "core/runs/plan.h"

namespace lexiscope {

/// Returns a request for every combination of the varied values, or the request itself if it varies none.
std::vector<RunRequest> expandSweep(const RunRequest& request);

/// Plans each request, without keeping its training data. The corpora of `earlier` may be reused.
std::vector<RunPlan> planRuns(const Path& workspace, const std::vector<RunRequest>& requests,
                              const Progress& progress = {}, const RunPlan* earlier = nullptr);

/// Validates every request before adding any, so that an invalid value cannot leave a partial sweep.
std::vector<Run> addRuns(Workspace& workspace, const std::vector<RunRequest>& requests, Status status,
                         const Progress& progress = {}, const RunPlan* earlier = nullptr);

}  // namespace lexiscope
