#pragma once

#include <QCryptographicHash>

#include <string>

#include "core/base/files.h"
#include "core/base/progress.h"

class QNetworkReply;

namespace lexiscope {

/// Waits until the reply has finished, calling `tick` now and then. Throws Cancelled if a stop is requested.
void awaitReply(QNetworkReply& reply, const Progress& progress, const std::function<void()>& tick);

struct RemoteFile {
    std::string url;
    uint64_t bytes;  ///< Roughly, for showing beforehand.
    QCryptographicHash::Algorithm algorithm;
    std::string checksum;
    std::string checksumPrefix;  ///< What is hashed before the contents, as Git does.
    std::string authorization;   ///< Never follows a redirect to another host.
};

bool hasChecksum(const Path& path, const RemoteFile& remote);

/// Downloads the file unless `target` already is it. A cancelled or broken download goes on from where it stopped.
/// `target` appears only once its checksum is right. Processes that fetch one file take turns, by a lock beside it or
/// at `lock`.
void fetchFile(const RemoteFile& remote, const Path& target, const Progress& progress = {}, const Path& lock = {});

}  // namespace lexiscope
