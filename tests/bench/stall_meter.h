#pragma once

#include <fmt/format.h>

#include <QTimer>
#include <utility>

#include "core/base/stopwatch.h"

namespace lexiscope::test {

/// The longest time for which the window's thread did not get round to its events.
class StallMeter {
public:
    StallMeter() {
        QObject::connect(&timer_, &QTimer::timeout, &timer_, [this] {
            longest_ = std::max(longest_, watch_.seconds());
            watch_.restart();
        });
        timer_.start(2);
    }

    void print() const { fmt::print("longest stall of the window: {:.0f} ms\n", 1000 * longest_); }
    /// Returns the longest stall in seconds, and starts afresh.
    double take() {
        watch_.restart();
        return std::exchange(longest_, 0);
    }

private:
    QTimer timer_;
    Stopwatch watch_;
    double longest_ = 0;
};

}  // namespace lexiscope::test
