#include "core/platform/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <QFile>
#include <cerrno>

namespace lexiscope::platform {

bool tryLock(QFile& file, bool exclusive) {
    if (flock(file.handle(), (exclusive ? LOCK_EX : LOCK_SH) | LOCK_NB) == 0) return true;
    if (errno == EWOULDBLOCK || errno == EINTR) return false;
    throw std::system_error(errno, std::generic_category());
}

void syncFolder(const std::filesystem::path& folder) {
    const int handle = open(folder.c_str(), O_RDONLY | O_CLOEXEC);
    if (handle < 0) return;
    fsync(handle);
    close(handle);
}

void linkFile(const std::filesystem::path& file, const std::filesystem::path& link, std::error_code& failure) {
    create_symlink(file.lexically_relative(link.parent_path()), link, failure);
}

std::string largeTemporaryFolder() {
    return "/var/tmp";
}

}  // namespace lexiscope::platform
