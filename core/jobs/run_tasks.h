// The labelled data of a run, and the frozen runs that it is built on.
#pragma once

#include "core/analysis/task_scores.h"
#include "core/jobs/plan.h"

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

/// What a run is scored on.
struct TaskRequest {
    std::string source;
    std::string target;              ///< Line-aligned translations, if the source has none.
    Json settings = Json::object();  ///< The encoding and the columns, where they differ from the run's.
    size_t beam = 0;
    std::vector<double> layerWeights;  ///< In place of those that it learned.
};

/// Scores a Labeller or a Translator, and keeps the result with the run.
TaskScore evaluateOnTask(Workspace& workspace, const Run& run, const std::shared_ptr<const Model>& model,
                         const TaskRequest& request, Warnings& warnings, const Progress& progress = {});

}  // namespace lexiscope
