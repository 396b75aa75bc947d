#include "core/math/picture.h"

#include <cmath>
#include <numbers>

#include "core/base/random.h"

namespace lexiscope {
namespace {

double houseLevel(double x, double y) {
    const auto within = [=](double left, double top, double right, double bottom) {
        return x >= left && x < right && y >= top && y < bottom;
    };
    if (const double picket = std::abs(std::fmod(x, 16) - 8); picket < 4 && y > 208 + 1.5 * picket && y < 246)
        return 235;
    if (within(0, 222, 256, 226) || within(0, 236, 256, 240)) return 190;
    if (y >= 216) return 70;
    if (within(104, 168, 132, 216)) return std::hypot(x - 126, y - 192) < 2 ? 220 : 40;
    for (const double left : {56, 104, 152}) {
        for (const double top : {120, 168}) {
            if (!within(left, top, left + 28, top + 30)) continue;
            return std::fmod(x - left, 13) < 2 || std::fmod(y - top, 14) < 2 ? 240 : 50;
        }
    }
    if (within(40, 104, 196, 216))
        return std::fmod(y, 8) < 1 || std::fmod(x + 8 * std::floor(y / 8), 16) < 1 ? 185 : 125;
    if (y >= 56 && y < 104 && std::abs(x - 118) < y - 12)
        return 55 + 5 * std::fmod(y + 3 * std::abs(std::sin(x * std::numbers::pi / 12)), 8);
    return std::hypot(x - 216, y - 40) < 20 ? 245 : 160 + y / 4;
}

}  // namespace

Picture drawnPicture() {
    Picture picture{Picture::longestSide, Picture::longestSide};
    for (size_t y = 0; y < picture.height; ++y) {
        for (size_t x = 0; x < picture.width; ++x) {
            double sum = 0;
            for (const double across : {0.25, 0.75}) {
                for (const double down : {0.25, 0.75})
                    sum += houseLevel(static_cast<double>(x) + across, static_cast<double>(y) + down);
            }
            picture.at(0, x, y) = static_cast<float>(std::round(sum / 4));
        }
    }
    return picture;
}

Picture withNoise(Picture picture, double deviation, uint64_t seed) {
    Random random(seed);
    for (float& level : picture.levels) {
        const double radius = std::sqrt(-2 * std::log(1.0 - random.uniform()));
        level += static_cast<float>(deviation * radius * std::cos(2 * std::numbers::pi * random.uniform()));
    }
    return picture;
}

double psnr(const Picture& original, const Picture& other) {
    double squares = 0;
    for (size_t i = 0; i < original.levels.size(); ++i) squares += std::pow(original.levels[i] - other.levels[i], 2);
    return 10 * std::log10(255.0 * 255 * static_cast<double>(original.levels.size()) / squares);
}

}  // namespace lexiscope
