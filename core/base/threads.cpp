#include "core/base/threads.h"

#include <QThread>
#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>

#include "core/base/thread_team.h"
#include "core/platform/control_groups.h"
#include "core/platform/processor.h"

namespace lexiscope {

int availableThreads() {
    // Clusters and job schedulers tell every numerical program its share through OpenMP's variables.
    const auto countIn = [](const char* variable, int otherwise) {
        const int count = qEnvironmentVariable(variable).section(',', 0, 0).toInt();
        return count > 0 ? count : otherwise;
    };
    static const int count = std::min({countIn("OMP_NUM_THREADS", QThread::idealThreadCount()),
                                       countIn("OMP_THREAD_LIMIT", INT32_MAX), platform::GroupLimits().cores});
    return count;
}

void onThreads(int threads, const std::function<void(int)>& work) {
    std::exception_ptr failure;
    std::mutex failureMutex;
    const auto guarded = [&](int thread) {
        try {
            const platform::FlushDenormals flush;
            work(thread);
        } catch (...) {
            const std::lock_guard lock(failureMutex);
            failure = std::current_exception();
        }
    };
    runOnTeam(threads - 1, std::cref(guarded));
    if (failure) std::rethrow_exception(failure);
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
