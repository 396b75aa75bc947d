#pragma once

#include "core/store/metrics.h"
#include "core/store/runs.h"
#include "core/store/snapshots.h"

namespace lexiscope {

/// All that is stored of a run apart from its files, in the form in which bundles and starter models carry it.
struct RunRecord {
    static RunRecord of(Workspace& workspace, const Run& run);
    /// Throws Json::exception if a part is missing or has another type.
    static RunRecord from(const Json& json);
    Json json() const;
    /// Drops the snapshots and the weights of the bases, and keeps the settings, curves and scores.
    void dropWeights();

    Run run;
    std::vector<StoredSnapshot> snapshots;
    Curves curves;
    Json results;
};

}  // namespace lexiscope
