#pragma once

#include <QCryptographicHash>

#include <string>

#include "core/base/files.h"
#include "core/base/progress.h"

namespace lexiscope {

struct RemoteFile {
    std::string url;
    uint64_t bytes;  ///< Roughly, for showing beforehand.
    QCryptographicHash::Algorithm algorithm;
    std::string checksum;
};

/// Downloads the file unless `target` already is it. A cancelled or broken download goes on from where it stopped.
/// `target` appears only once its checksum is right.
void fetchFile(const RemoteFile& remote, const Path& target, const Progress& progress = {});

}  // namespace lexiscope
