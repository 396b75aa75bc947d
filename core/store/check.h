#pragma once

#include "core/store/workspace.h"

namespace lexiscope {

/// Verifies the database and every file against its hash, and clears what killed programs left behind.
/// It is safe beside running trainers.
struct WorkspaceCheck {
    enum class LeftOvers { Clear, Keep };

    WorkspaceCheck(Workspace& workspace, LeftOvers leftOversAre, const Progress& progress = {});

    size_t runs = 0;
    size_t files = 0;
    std::vector<std::string> problems;
    std::vector<std::string> leftOvers;  ///< Paths within the workspace.
    uint64_t leftOverBytes = 0;
    bool cleared = false;

    /// A line for each problem, and then the sum of it.
    std::string report() const;
    Json json() const;

private:
    void checkFiles(Workspace& workspace, const Progress& progress);
    void findLeftOvers(Workspace& workspace);
};

}  // namespace lexiscope
