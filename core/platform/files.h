#pragma once

#include <filesystem>
#include <string>
#include <system_error>

class QFile;

namespace lexiscope::platform {

/// Tries once to lock an open file. The lock ends when the file is closed or its process ends, even by a crash. Returns
/// false if another holder stands in the way, and throws std::system_error if the file system has no locks.
///
/// QLockFile would not do: it has no shared mode, and it guesses from a process id whether a holder is still alive.
bool tryLock(QFile& file, bool exclusive);

/// Waits until the names in the folder are on the disk, so that a renamed file survives a power cut. Some file systems
/// cannot do that, and there is then nothing more to be done.
void syncFolder(const std::filesystem::path& folder);

/// Gives a file a second name: a relative symbolic link, or a hard link on Windows, where the first needs a privilege.
void linkFile(const std::filesystem::path& file, const std::filesystem::path& link, std::error_code& failure);

/// Returns the system's folder for large temporary files, which is on a disk and not in memory.
std::string largeTemporaryFolder();

}  // namespace lexiscope::platform
