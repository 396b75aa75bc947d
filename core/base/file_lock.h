#pragma once

#include <QFile>

#include "core/base/files.h"

namespace lexiscope {

/// A lock between processes, which the operating system releases even if its holder crashes.
class FileLock {
public:
    enum class Mode { Shared, Exclusive };

    /// Opens the lock file without locking it, creating the file and its folder if necessary. Throws on failure.
    explicit FileLock(const Path& path);
    /// Returns false if another holder still has the lock after the timeout. Throws if locks are unsupported.
    bool take(Mode mode, int timeoutMs = 0);

    /// Returns whether any process holds the lock exclusively.
    static bool isHeld(const Path& path);

private:
    QFile file_;
};

}  // namespace lexiscope
