#include "core/store/run_lock.h"

#include "core/base/error.h"

namespace lexiscope {

Path RunLock::pathFor(const Workspace& workspace, const std::string& runId) {
    return workspace.folder() / "locks" / Path(runId).filename();
}

RunLock::RunLock(const Workspace& workspace, const std::string& runId) : lock_(pathFor(workspace, runId)) {
    // isHeld() takes the lock briefly, so a single failed attempt does not mean that a trainer has it.
    if (!lock_.take(FileLock::Mode::Exclusive, 500)) throw Error("This run is already being trained.");
}

}  // namespace lexiscope
