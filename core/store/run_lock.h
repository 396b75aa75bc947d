#pragma once

#include <string>

#include "core/base/file_lock.h"
#include "core/store/workspace.h"

namespace lexiscope {

/// Held by the process that trains a run.
class RunLock {
public:
    /// Throws if another trainer holds it.
    RunLock(const Workspace& workspace, const std::string& runId);

    static bool isHeld(const Workspace& workspace, const std::string& runId);
    static Path pathFor(const Workspace& workspace, const std::string& runId);

private:
    FileLock lock_;
};

}  // namespace lexiscope
