#include "core/platform/machine.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <fstream>
#include <string>

#include "core/platform/control_groups.h"

namespace lexiscope {

GroupLimits::GroupLimits(const std::filesystem::path& root) {
    for (const std::filesystem::path& folder : controlGroupFolders(root)) {
        memoryBytes = std::min(memoryBytes, memoryLimitOf(folder));
        // A quota that is missing, or says "max" or -1, sets no limit. The last two files are from version 1.
        double quota = 0;
        double period = 0;
        if (!(std::ifstream(folder / "cpu.max") >> quota >> period)) {
            std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
            std::ifstream(folder / "cpu.cfs_period_us") >> period;
        }
        if (quota > 0 && period > 0) cores = static_cast<int>(std::min<double>(cores, std::ceil(quota / period)));
    }
}

void lowerPriority(Priority priority) {
    setpriority(PRIO_PROCESS, 0, std::max(getpriority(PRIO_PROCESS, 0), static_cast<int>(priority)));
}

double threadSeconds() {
    timespec used{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return static_cast<double>(used.tv_sec) + 1e-9 * static_cast<double>(used.tv_nsec);
}

uint64_t availableMemory() {
    auto bytes = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
    std::ifstream meminfo("/proc/meminfo");
    for (std::string key; meminfo >> key;) {
        if (uint64_t kibibytes = 0; key == "MemAvailable:" && meminfo >> kibibytes) bytes = kibibytes * 1024;
    }
    static const std::vector<std::filesystem::path> limited = [] {
        std::vector<std::filesystem::path> groups = controlGroupFolders();
        std::erase_if(groups, [](const std::filesystem::path& group) { return memoryLimitOf(group) == UINT64_MAX; });
        return groups;
    }();
    for (const std::filesystem::path& group : limited) bytes = std::min(bytes, memoryLeftIn(group));
    if (rlimit cap{}; getrlimit(RLIMIT_AS, &cap) == 0) bytes = std::min<uint64_t>(bytes, cap.rlim_cur);
    return bytes;
}

}  // namespace lexiscope
