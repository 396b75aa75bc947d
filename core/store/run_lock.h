#pragma once

#include <QFile>

#include <string>

#include "core/store/workspace.h"

namespace lexiscope {

/// Held by the process that trains a run. The system lets go when that process dies, however it dies.
class RunLock {
public:
    /// Throws if another trainer holds it.
    RunLock(const Workspace& workspace, const std::string& runId);

    static bool isHeld(const Workspace& workspace, const std::string& runId);
    static Path pathFor(const Workspace& workspace, const std::string& runId);

private:
    QFile file_;
};

}  // namespace lexiscope
