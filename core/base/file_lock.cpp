#include "core/base/file_lock.h"

#include <thread>

#include "core/base/error.h"
#include "core/platform/files.h"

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
    try {
        for (; !platform::tryLock(file_, mode == Mode::Exclusive); timeoutMs -= pauseMs) {
            if (timeoutMs <= 0) return false;
            std::this_thread::sleep_for(std::chrono::milliseconds(pauseMs));
        }
        return true;
    } catch (const std::system_error& error) {
        throw Error("{} cannot be locked: {}. Its file system may have no locks; use a folder on a local disk.",
                    file_.fileName().toStdString(), error.code().message());
    }
}

bool FileLock::isHeld(const Path& path) {
    QFile file(path);
    try {
        return file.open(QIODevice::ReadOnly) && !platform::tryLock(file, false);
    } catch (const std::system_error&) {
        return false;  // Where there are no locks, nobody holds one.
    }
}

}  // namespace lexiscope
