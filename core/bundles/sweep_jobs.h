// A sweep as jobs for other machines. Each trains in a workspace of its own and leaves one bundle.
#pragma once

#include "core/runs/plan.h"

namespace lexiscope {

enum class JobForm {
    Commands,  ///< One on each line, for GNU parallel, xargs or a shell.
    Slurm      ///< A script for sbatch.
};

/// Checks every run of the sweep. The jobs write into `folder`, where any runs and corpora that they need from the
/// workspace are put first.
std::string sweepJobs(Workspace& workspace, const RunRequest& sweep, const Path& folder, JobForm form,
                      const Progress& progress = {});

}  // namespace lexiscope
