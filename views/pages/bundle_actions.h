#pragma once

#include "core/bundles/bundle.h"
#include "views/pages/background_action.h"

namespace lexiscope {

/// Asks what to put in, with what `chosen` has ticked already, and where to save it.
void askAndWriteBundle(Session& session, BackgroundAction& action, const BundleRequest& chosen);

void askAndImportBundles(BackgroundAction& action);
/// Each path is a bundle or a folder of them. One that is refused does not hold up the rest.
void importBundlesAt(BackgroundAction& action, const std::vector<Path>& paths);

}  // namespace lexiscope
