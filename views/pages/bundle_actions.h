#pragma once

#include "core/bundles/bundle.h"
#include "core/bundles/sweep_jobs.h"
#include "views/pages/background_action.h"

namespace lexiscope {

/// Asks what to put in, with what `chosen` has ticked already, and where to save it.
void askAndWriteBundle(Session& session, BackgroundAction& action, const BundleRequest& chosen);

/// Asks for a file for the jobs, whose bundles will go into a folder beside it.
void askAndWriteJobs(BackgroundAction& action, const RunRequest& sweep, JobForm form);

void askAndImportBundles(BackgroundAction& action);
void askAndImportFolder(BackgroundAction& action);
/// Each path is a bundle or a folder of them. One that is refused does not hold up the rest.
void importBundlesAt(BackgroundAction& action, const std::vector<Path>& paths);

}  // namespace lexiscope
