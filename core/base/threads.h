#pragma once

#include <cstddef>
#include <functional>

namespace lexiscope {

/// Returns the number of cores this process may use, within OMP_NUM_THREADS and its control group's quota.
int availableThreads();

/// Runs `work(thread)` on up to `threads` threads, with denormals flushed to zero, and rethrows any exception. The
/// caller is thread 0. The others may come late or not at all, so they must take their work from a shared counter.
void onThreads(int threads, const std::function<void(int thread)>& work);

/// Covers [0, count) with `work(begin, end)` calls of at most `grain` items.
void parallelFor(size_t count, size_t grain, const std::function<void(size_t begin, size_t end)>& work,
                 int threads = availableThreads());

}  // namespace lexiscope
