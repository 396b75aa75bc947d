#pragma once

#include <string>

#include "core/base/file_lock.h"
#include "core/store/workspace.h"

namespace lexiscope {

/// The lock that a process holds while it trains a run.
class RunLock {
public:
    /// Takes the lock, and throws if another trainer holds it.
    RunLock(const Workspace& workspace, const std::string& runId);

    static bool isHeld(const Workspace& workspace, const std::string& id) {
        return FileLock::isHeld(pathFor(workspace, id));
    }
    static Path pathFor(const Workspace& workspace, const std::string& runId);

private:
    FileLock lock_;
};

}  // namespace lexiscope
