// Loads the labelled data of a run, and its base models.
#pragma once

#include "core/eval/task_scores.h"
#include "core/runs/plan.h"

namespace lexiscope {

/// Returns the role of the file that holds the line-aligned translations of the text in `role`.
inline std::string targetRole(const std::string& role) {
    return role + "-target";
}

/// Returns whether the run's model family learns from labels or translations.
bool learnsTask(const Run& run);

/// Fills in the settings and data of a plan whose corpora are read. Returns false if a base has no weights yet.
bool planTasks(const Path& workspace, RunPlan& plan, Json given);
/// Like planTasks(), for a family that goes on training its base on a text.
bool planContinuation(const Path& workspace, RunPlan& plan, Json given, const Progress& progress);
/// Returns the data sets of a stored run by role, split as in training.
std::map<std::string, std::shared_ptr<const Dataset>> loadTasks(Workspace& workspace, const Run& run,
                                                                const Progress& progress = {});
/// Pins the bases that were still training when the run was added, and loads them all.
Bases startBases(Workspace& workspace, const Run& run);

}  // namespace lexiscope
