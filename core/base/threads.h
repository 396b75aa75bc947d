#pragma once

#include <cstddef>
#include <functional>

namespace lexiscope {

/// The cores this process may use: OMP_NUM_THREADS if that is set, and no more than its control group's quota.
int availableThreads();

/// Runs `work(thread)` on up to that many threads at once, with denormal floats flushed, and rethrows a failure.
/// OpenMP may grant fewer, so the threads must take their work from a shared counter.
void onThreads(int threads, const std::function<void(int thread)>& work);

/// Covers [0, count) with `work(begin, end)` calls of at most `grain` items.
void parallelFor(size_t count, size_t grain, const std::function<void(size_t begin, size_t end)>& work,
                 int threads = availableThreads());

/// Ends the helpers that this thread has gathered. While more exist than there are cores, OpenMP puts all of them to
/// sleep between loops, and a network's many short loops then spend their time waking them.
void dismissHelpers();

}  // namespace lexiscope
