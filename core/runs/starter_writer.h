#pragma once

#include <set>

#include "core/api/model.h"
#include "core/store/starters.h"

namespace lexiscope {

/// Says how finished runs are to become a starter model.
struct StarterRequest {
    std::string name;  ///< One of starterNames.
    Run run;
    std::vector<Run> companions;       ///< Probes on the run, or baselines with the same vocabulary.
    std::set<std::string> scoresOnly;  ///< The ids of the companions whose weights are left out.
    size_t bits = 8;
    std::vector<double> epochs;  ///< Earlier snapshots of static word vectors to include.
    size_t snapshotWords = 0;    ///< Those keep only this many of the most frequent words.
    /// If set, returns the results to store with the model, given its rounded weights and their epoch.
    std::function<Json(const Model&, double)> measure;
};

/// Writes the starter into a folder, in place of any of that name. It holds no training text and no path.
Starter writeStarter(Workspace& workspace, const StarterRequest& request, const Path& folder);

}  // namespace lexiscope
