#pragma once

#include "core/store/workspace.h"

namespace lexiscope {

/// Checks the database, verifies every file against its hash, and clears the files that killed processes left behind.
/// It is safe to use while runs are training.
struct WorkspaceCheck {
    enum class LeftOvers { Clear, Keep };

    WorkspaceCheck(Workspace& workspace, LeftOvers leftOversAre, const Progress& progress = {});

    size_t runs = 0;
    size_t files = 0;
    std::vector<std::string> problems;
    std::vector<std::string> leftOvers;  ///< Paths within the workspace.
    uint64_t leftOverBytes = 0;
    bool cleared = false;

    /// Returns a line for each problem, followed by a summary.
    std::string report() const;
    Json json() const;

private:
    void checkFiles(Workspace& workspace, const Progress& progress);
    void findLeftOvers(Workspace& workspace);
};

}  // namespace lexiscope
