#pragma once

#include "core/math/matrix.h"

namespace lexiscope {

/// An image of shape (planes, height, width) with levels from 0 to 255. It has one plane for grey or three for RGB.
struct Picture {
    static constexpr size_t longestSide = 256;

    size_t width = 0;
    size_t height = 0;
    size_t planes = 1;
    Vector levels = Vector(width * height * planes);

    float& at(size_t plane, size_t x, size_t y) { return levels[(plane * height + y) * width + x]; }
    float at(size_t plane, size_t x, size_t y) const { return levels[(plane * height + y) * width + x]; }
};

/// Draws a test image of a brick house behind a fence, which has flat areas, edges and repeating patterns.
Picture drawnPicture();

/// Adds Gaussian noise with the standard deviation `deviation`. The levels are not clipped to their range.
Picture withNoise(Picture picture, double deviation, uint64_t seed);

/// Returns the peak signal-to-noise ratio in decibels, which is infinite for equal pictures.
double psnr(const Picture& original, const Picture& other);

}  // namespace lexiscope
