#pragma once

#include <QCryptographicHash>

#include <string>

#include "core/base/files.h"
#include "core/base/progress.h"

class QNetworkReply;

namespace lexiscope {

/// Waits until the reply has finished, calling `tick` every 50 ms. Throws Cancelled if a stop is requested.
void awaitReply(QNetworkReply& reply, const Progress& progress, const std::function<void()>& tick);

struct RemoteFile {
    std::string url;
    uint64_t bytes;  ///< The approximate size, for display.
    QCryptographicHash::Algorithm algorithm;
    std::string checksum;
    std::string checksumPrefix;  ///< Bytes that are hashed before the contents, such as Git's blob header.
    std::string authorization;   ///< The Authorization header, which is never sent on to another host.
};

bool hasChecksum(const Path& path, const RemoteFile& remote);

/// Returns how much of a file of `bytes` fetchFile() has still to download, going by what it left at `target`.
uint64_t bytesToFetch(const Path& target, uint64_t bytes);

/// Downloads the file unless `target` already has its checksum. An interrupted download resumes, and `target` appears
/// only once verified. Processes that fetch the same file take turns, using a lock file beside it or at `lock`.
void fetchFile(const RemoteFile& remote, const Path& target, const Progress& progress = {}, const Path& lock = {});

}  // namespace lexiscope
