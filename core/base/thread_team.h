#pragma once

#include <functional>

namespace lexiscope {

/// Offers `work(1)` to `work(helpers)` to the process's worker threads, and runs `work(0)` itself. It then waits for
/// the workers that have begun, but not for one that the system has yet to wake. `work` must not throw.
///
/// There is one team, since two would compete for the cores. While it is busy, any other caller works alone.
void runOnTeam(int helpers, const std::function<void(int thread)>& work);

}  // namespace lexiscope
