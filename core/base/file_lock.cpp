#include "core/base/file_lock.h"

#include <sys/file.h>

#include <cerrno>
#include <thread>

#include "core/base/error.h"

namespace lexiscope {

FileLock::FileLock(const Path& path) : file_(path) {
    std::error_code folderError;
    std::filesystem::create_directories(path.parent_path(), folderError);
    if (!file_.open(QIODevice::ReadWrite))
        throw Error("The lock {} cannot be made: {}.", path.string(),
                    folderError ? folderError.message() : file_.errorString().toStdString());
}

bool FileLock::take(Mode mode, int timeoutMs) {
    constexpr int pauseMs = 10;
    for (; flock(file_.handle(), (mode == Mode::Shared ? LOCK_SH : LOCK_EX) | LOCK_NB) != 0; timeoutMs -= pauseMs) {
        if (const int cause = errno; cause != EWOULDBLOCK && cause != EINTR)
            throw Error("{} cannot be locked: {}. Its file system may have no locks; use a folder on a local disk.",
                        file_.fileName().toStdString(), qt_error_string(cause).toStdString());
        if (timeoutMs <= 0) return false;
        std::this_thread::sleep_for(std::chrono::milliseconds(pauseMs));
    }
    return true;
}

bool FileLock::isHeld(const Path& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) && flock(file.handle(), LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

}  // namespace lexiscope
