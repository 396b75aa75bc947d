#pragma once

#include <string>

#include "core/base/table.h"
#include "core/store/runs.h"

namespace lexiscope {

/// The run as the command line prints it with --json.
Json runJson(Workspace& workspace, const Run& run);

/// One line on where the run stands, such as "53,213 words · 9 s" or "epoch 3 of 5 · 8 s left".
std::string runHeadline(const Run& run);
/// What to say beside any answer of a run that has not finished. Nothing for a finished one, or one with no weights.
std::string unfinishedNote(const Run& run);

/// The model, data, settings and seeds of runs that differ only in their seed, for a figure's caption.
std::string recipeOf(Workspace& workspace, const std::vector<Run>& seeds);

/// One row for each run.
Table runsTable(const std::vector<Run>& runs);

/// Everything about one run, as names and values.
Table runDetails(Workspace& workspace, const Run& run);

}  // namespace lexiscope
