#pragma once

#include "core/math/matrix.h"

namespace lexiscope {

/// Levels from 0 to 255: one plane of rows for grey, or three for red, green and blue.
struct Picture {
    static constexpr size_t longestSide = 256;

    size_t width = 0;
    size_t height = 0;
    size_t planes = 1;
    Vector levels = Vector(width * height * planes);

    float& at(size_t plane, size_t x, size_t y) { return levels[(plane * height + y) * width + x]; }
    float at(size_t plane, size_t x, size_t y) const { return levels[(plane * height + y) * width + x]; }
};

/// A brick house with a tiled roof behind a fence: flat parts, edges, and patterns that repeat far apart.
Picture drawnPicture();

/// Gaussian noise, which may take levels beyond their range.
Picture withNoise(Picture picture, double deviation, uint64_t seed);

/// The peak signal-to-noise ratio in decibels; infinite for equal pictures.
double psnr(const Picture& original, const Picture& other);

}  // namespace lexiscope
