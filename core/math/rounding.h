#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>

namespace lexiscope {

/// Rounds the values to 8 bits, so that the largest magnitude becomes 127. Returns the value that a byte of 1 stands
/// for.
inline float roundToBytes(std::span<const float> values, int8_t* bytes) {
    const float step = std::abs(std::ranges::max(values, {}, [](float value) { return std::abs(value); })) / 127;
    std::ranges::transform(values, bytes,
                           [step](float value) { return static_cast<int8_t>(step > 0 ? std::rint(value / step) : 0); });
    return step;
}

}  // namespace lexiscope
