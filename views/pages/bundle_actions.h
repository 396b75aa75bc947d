#pragma once

#include "core/bundles/bundle.h"
#include "core/bundles/sweep_jobs.h"
#include "views/pages/background_action.h"

namespace lexiscope {

/// Asks what to put in a bundle, starting with the items of `chosen` ticked, and where to save it.
void askAndWriteBundle(Session& session, BackgroundAction& action, const BundleRequest& chosen);

/// Asks where to save the job script of a sweep. The jobs will write their bundles to a folder beside the script.
void askAndWriteJobs(BackgroundAction& action, const RunRequest& sweep, JobForm form);

void askAndImportBundles(BackgroundAction& action);
void askAndImportFolder(BackgroundAction& action);
/// Each path is a bundle or a folder of bundles. A bundle that is refused does not stop the others.
void importBundlesAt(BackgroundAction& action, const std::vector<Path>& paths);

}  // namespace lexiscope
