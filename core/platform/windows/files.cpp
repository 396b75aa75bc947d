#include "core/platform/files.h"

#include <io.h>
#include <windows.h>

#include <QDir>
#include <QFile>

namespace lexiscope::platform {

bool tryLock(QFile& file, bool exclusive) {
    // A locked byte cannot be read, so the lock is on a byte far beyond the end, where a backup never looks.
    OVERLAPPED place{};
    place.OffsetHigh = 1;
    const DWORD mode = LOCKFILE_FAIL_IMMEDIATELY | (exclusive ? LOCKFILE_EXCLUSIVE_LOCK : 0);
    if (LockFileEx(reinterpret_cast<HANDLE>(_get_osfhandle(file.handle())), mode, 0, 1, 0, &place) != 0) return true;
    const DWORD cause = GetLastError();
    if (cause == ERROR_LOCK_VIOLATION) return false;
    throw std::system_error(static_cast<int>(cause), std::system_category());
}

void syncFolder(const std::filesystem::path& folder) {
    const HANDLE handle =
        CreateFileW(folder.c_str(), GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                    OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr);
    if (handle == INVALID_HANDLE_VALUE) return;
    FlushFileBuffers(handle);
    CloseHandle(handle);
}

void linkFile(const std::filesystem::path& file, const std::filesystem::path& link, std::error_code& failure) {
    create_hard_link(file, link, failure);
}

std::string largeTemporaryFolder() {
    return QDir::tempPath().toStdString();
}

}  // namespace lexiscope::platform
