// The labelled data of a run, and the runs that it is built on.
#pragma once

#include "core/eval/task_scores.h"
#include "core/runs/plan.h"

namespace lexiscope {

/// The role of the line-aligned translations of a role's text.
inline std::string targetRole(const std::string& role) {
    return role + "-target";
}

/// Whether its kind of model learns from labels or translations.
bool learnsTask(const Run& run);

/// Fills in the settings and the data of a plan whose corpora are read. Returns false if a base has no weights yet.
bool planTasks(const Path& workspace, RunPlan& plan, Json given);
/// The tasks of a stored run by role, split as it was trained.
std::map<std::string, std::shared_ptr<const Dataset>> loadTasks(Workspace& workspace, const Run& run,
                                                                const Progress& progress = {});
/// Pins the bases that were still training when the run was added, and loads them all.
Bases startBases(Workspace& workspace, const Run& run);

}  // namespace lexiscope
