#pragma once

#include <QImage>

#include "core/base/files.h"
#include "core/math/picture.h"

namespace lexiscope {

struct OpenedPicture {
    Picture picture;
    std::string notice;  ///< A message for the user if the picture was scaled down.
};

/// An empty path gives the built-in picture. Transparent pixels become white. Throws if the file is not an image.
OpenedPicture openPicture(const Path& path);

QImage imageOf(const Picture& picture);
/// Writes a PNG file.
void savePicture(const Picture& picture, const Path& path);

}  // namespace lexiscope
