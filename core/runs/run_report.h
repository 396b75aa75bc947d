#pragma once

#include <string>

#include "core/base/table.h"
#include "core/store/runs.h"

namespace lexiscope {

/// Returns the run as the command line prints it with --json.
Json runJson(Workspace& workspace, const Run& run);

/// Returns a one-line status, such as "53,213 words · 9 s" or "epoch 3 of 5 · 8 s left".
std::string runHeadline(const Run& run);
/// Returns the caveat to show with an unfinished run's results, or "" if the run is finished or has no weights.
std::string unfinishedNote(const Run& run);

/// Describes the model, data, settings and seeds of runs that differ only in their seed, for a figure's caption.
std::string recipeOf(Workspace& workspace, const std::vector<Run>& seeds);

Table runsTable(const std::vector<Run>& runs);

/// Returns all the details of one run, as rows of names and values.
Table runDetails(Workspace& workspace, const Run& run);

}  // namespace lexiscope
