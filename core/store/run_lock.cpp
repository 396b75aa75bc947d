#include "core/store/run_lock.h"

#include <sys/file.h>

#include <thread>

#include "core/base/error.h"

namespace lexiscope {

Path RunLock::pathFor(const Workspace& workspace, const std::string& runId) {
    return workspace.folder() / "locks" / Path(runId).filename();
}

RunLock::RunLock(const Workspace& workspace, const std::string& runId) : file_(pathFor(workspace, runId)) {
    std::filesystem::create_directories(file_.filesystemFileName().parent_path());
    if (!file_.open(QIODevice::ReadWrite))
        throw Error("The run cannot be locked: {}.", file_.errorString().toStdString());
    // isHeld takes the lock for an instant, so one refusal proves nothing.
    for (int attempt = 0; flock(file_.handle(), LOCK_EX | LOCK_NB) != 0; ++attempt) {
        if (attempt == 50) throw Error("This run is already being trained.");
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
}

bool RunLock::isHeld(const Workspace& workspace, const std::string& runId) {
    QFile file(pathFor(workspace, runId));
    return file.open(QIODevice::ReadOnly) && flock(file.handle(), LOCK_SH | LOCK_NB) != 0;
}

}  // namespace lexiscope
