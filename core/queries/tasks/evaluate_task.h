// Scoring a run on labelled data that it was not trained on.
#pragma once

#include "core/eval/task_scores.h"
#include "core/store/runs.h"

namespace lexiscope {

struct TaskRequest {
    std::string source;
    std::string target;              ///< Line-aligned translations, if the source has none.
    Json settings = Json::object();  ///< The encoding and the columns, where they differ from the run's.
    size_t beam = 0;
    std::vector<double> layerWeights;  ///< If not empty, these replace the learned scalar mix.
};

/// Returns the settings with which to read a file for a run: the run's own columns, overridden by `given`.
Json columnsFor(const Run& run, const Json& given);
/// Reads examples with the run's columns. The result warns of unknown labels and overlap with the training set.
Dataset readTaskFor(Workspace& workspace, const Run& run, const Labeller& model, const TaskRequest& request,
                    const Progress& progress = {});

/// Scores a Labeller or a Translator, and keeps the result with the run.
TaskScore evaluateOnTask(Workspace& workspace, const Run& run, const std::shared_ptr<const Model>& model,
                         const TaskRequest& request, Warnings& warnings, const Progress& progress = {});

}  // namespace lexiscope
