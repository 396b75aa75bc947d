#include "core/formats/picture_file.h"

#include <QBuffer>
#include <QImageReader>
#include <QPainter>
#include <QSize>
#include <algorithm>

#include "core/base/error.h"
#include "core/base/strings.h"

namespace lexiscope {

OpenedPicture openPicture(const Path& path) {
    if (path.empty()) return {drawnPicture(), {}};
    QImageReader reader(qString(path.string()));
    reader.setDecideFormatFromContent(true);
    reader.setAutoTransform(true);
    QImage image = reader.read();
    if (image.isNull()) {
        throw Error("{} cannot be read as a picture, such as a PNG or JPEG: {}.", inQuotes(path.filename().string()),
                    reader.errorString().toLower().toStdString());
    }
    std::string notice;
    constexpr int longest = Picture::longestSide;
    if (const QSize size = image.size(); size.width() > longest || size.height() > longest) {
        image = image.scaled(size.scaled(longest, longest, Qt::KeepAspectRatio).expandedTo({1, 1}),
                             Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
        notice = fmt::format("The picture is {} × {}, and was scaled down to {} × {}.", size.width(), size.height(),
                             image.width(), image.height());
    }
    QImage opaque(image.size(), QImage::Format_RGB32);
    opaque.fill(Qt::white);
    QPainter(&opaque).drawImage(opaque.rect(), image);

    Picture picture{static_cast<size_t>(opaque.width()), static_cast<size_t>(opaque.height()),
                    opaque.allGray() ? 1U : 3U};
    for (int y = 0; y < opaque.height(); ++y) {
        for (int x = 0; x < opaque.width(); ++x) {
            for (size_t plane = 0; plane < picture.planes; ++plane)
                picture.at(plane, x, y) = static_cast<float>(opaque.pixel(x, y) >> (16 - 8 * plane) & 0xFF);
        }
    }
    return {std::move(picture), notice};
}

QImage imageOf(const Picture& picture) {
    QImage image(static_cast<int>(picture.width), static_cast<int>(picture.height), QImage::Format_RGB32);
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) {
            const auto level = [&](size_t plane) {
                return std::clamp(qRound(picture.at(plane % picture.planes, x, y)), 0, 255);
            };
            image.setPixel(x, y, qRgb(level(0), level(1), level(2)));
        }
    }
    return image;
}

void savePicture(const Picture& picture, const Path& path) {
    QBuffer bytes;
    imageOf(picture).save(&bytes, "png");
    writeFile(path, std::string_view(bytes.data().constData(), bytes.size()));
}

}  // namespace lexiscope
