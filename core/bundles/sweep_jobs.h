// Exports a sweep as jobs for other machines. Each job trains in its own workspace and writes one bundle.
#pragma once

#include "core/runs/plan.h"

namespace lexiscope {

enum class JobForm {
    Commands,  ///< One command per line, for GNU parallel, xargs or a shell.
    Slurm      ///< A script for sbatch.
};

/// Validates every run of the sweep and returns the jobs. The jobs write their bundles into `folder`, which first
/// receives any runs and corpora that they need from the workspace.
std::string sweepJobs(Workspace& workspace, const RunRequest& sweep, const Path& folder, JobForm form,
                      const Progress& progress = {});

}  // namespace lexiscope
