#pragma once

// The names that the setting --precision gives to the precisions of training.

#include <algorithm>
#include <array>
#include <string_view>

#include "core/kernels/precision.h"

namespace lexiscope::nn {

/// In the order of kernels::Precision.
constexpr std::array<std::string_view, 3> precisionNames{"float32", "bfloat16", "int16"};

inline std::string_view nameOf(kernels::Precision precision) {
    return precisionNames.at(static_cast<size_t>(precision));
}

/// A run that was stored before it had this setting reads it as "auto", and goes on in float32.
inline kernels::Precision precisionNamed(std::string_view name) {
    const size_t index = std::ranges::find(precisionNames, name) - precisionNames.begin();
    return index < precisionNames.size() ? static_cast<kernels::Precision>(index) : kernels::Precision::Float32;
}

}  // namespace lexiscope::nn
