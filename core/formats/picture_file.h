#pragma once

#include <QImage>

#include "core/base/files.h"
#include "core/math/picture.h"

namespace lexiscope {

struct OpenedPicture {
    Picture picture;
    std::string notice;  ///< Says so if it was scaled down.
};

/// With no path, the drawn picture. What is transparent becomes white. Throws if the file is no picture.
OpenedPicture openPicture(const Path& path);

QImage imageOf(const Picture& picture);
/// As PNG.
void savePicture(const Picture& picture, const Path& path);

}  // namespace lexiscope
