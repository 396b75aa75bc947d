#pragma once

#include <functional>
#include <string_view>

#include "core/base/error.h"

namespace lexiscope {

/// How long work reports where it is and learns that it should stop. The default ignores both.
struct Progress {
    std::function<void(std::string_view stage, double fraction)> onReport = [](std::string_view, double) {};
    std::function<bool()> stopRequested = [] { return false; };

    /// Reports, and throws Cancelled if a stop was requested.
    void step(std::string_view stage, double fraction) const {
        if (stopRequested()) throw Cancelled();
        onReport(stage, fraction);
    }
};

}  // namespace lexiscope
