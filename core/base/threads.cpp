#include "core/base/threads.h"

#include <omp.h>
#if defined(__SSE__)
#include <xmmintrin.h>
#endif

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>

#include "core/platform/machine.h"

namespace lexiscope {
namespace {

/// Arithmetic on denormals is many times slower, and nothing trained here depends on them.
class FlushDenormals {
#if defined(__SSE__)
public:
    FlushDenormals() {
        _mm_setcsr(saved_ | 0x8040U);
    }
    ~FlushDenormals() {
        _mm_setcsr(saved_);
    }

private:
    unsigned saved_ = _mm_getcsr();
#endif
};

}  // namespace

int availableThreads() {
    static const int count = std::min({omp_get_max_threads(), omp_get_thread_limit(), GroupLimits().cores});
    return count;
}

void onThreads(int threads, const std::function<void(int)>& work) {
    // OpenMP gives each calling thread its own team, and teams would compete for the cores. So while one team runs,
    // other callers run serially. A team of one would not do: OpenMP would create threads for its inner loops.
    static std::mutex team;
    const std::unique_lock turn = threads > 1 && omp_in_parallel() == 0 ? std::unique_lock(team, std::try_to_lock)
                                                                        : std::unique_lock<std::mutex>();
    if (!turn) {
        [[maybe_unused]] const FlushDenormals flush;
        return work(0);
    }
    std::exception_ptr failure;
#pragma omp parallel num_threads(threads)
    {
        try {
            [[maybe_unused]] const FlushDenormals flush;
            work(omp_get_thread_num());
        } catch (...) {
#pragma omp critical
            failure = std::current_exception();
        }
    }
    if (failure) std::rethrow_exception(failure);
}

void releaseWorkerThreads() {
    omp_pause_resource_all(omp_pause_soft);
}

void parallelFor(size_t count, size_t grain, const std::function<void(size_t, size_t)>& work, int threads) {
    const size_t chunks = (count + grain - 1) / grain;
    std::atomic<size_t> next = 0;
    onThreads(static_cast<int>(std::clamp<size_t>(chunks, 1, threads)), [&](int) {
        for (size_t chunk = next++; chunk < chunks; chunk = next++)
            work(chunk * grain, std::min(count, (chunk + 1) * grain));
    });
}

}  // namespace lexiscope
