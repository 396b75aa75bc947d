#pragma once

#include <functional>
#include <string_view>

#include "core/base/error.h"

namespace lexiscope {

/// Callbacks through which a long operation reports progress and learns of cancellation. The defaults do nothing.
struct Progress {
    std::function<void(std::string_view stage, double fraction)> onReport = [](std::string_view, double) {};
    std::function<bool()> stopRequested = [] { return false; };

    /// Throws Cancelled if a stop was requested, and otherwise reports progress.
    void step(std::string_view stage, double fraction) const {
        if (stopRequested()) throw Cancelled();
        onReport(stage, fraction);
    }
};

}  // namespace lexiscope
