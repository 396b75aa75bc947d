#pragma once

#include <QFile>

#include "core/base/files.h"

namespace lexiscope {

/// A lock that the system lets go of when the process dies, however it dies.
class FileLock {
public:
    enum class Mode { Shared, Exclusive };

    /// Makes the file and its folder if need be, and throws if it cannot. It does not lock yet.
    explicit FileLock(const Path& path);
    /// Keeps trying for so long, in milliseconds. False if another holds it; throws if the file system has no locks.
    bool take(Mode mode, int patience = 0);

    /// Whether anyone holds it exclusively.
    static bool isHeld(const Path& path);

private:
    QFile file_;
};

}  // namespace lexiscope
