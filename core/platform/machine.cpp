#include "core/platform/machine.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <fstream>
#include <string>

namespace lexiscope {

GroupLimits::GroupLimits(const std::filesystem::path& root) {
    const auto limitAt = [this](const std::filesystem::path& folder) {
        // A file that is missing, or says "max" or -1, sets no limit. The second of each pair is from version 1.
        for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
            if (uint64_t limit = 0; std::ifstream(folder / name) >> limit) memoryBytes = std::min(memoryBytes, limit);
        }
        double quota = 0;
        double period = 0;
        if (!(std::ifstream(folder / "cpu.max") >> quota >> period)) {
            std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
            std::ifstream(folder / "cpu.cfs_period_us") >> period;
        }
        if (quota > 0 && period > 0) cores = static_cast<int>(std::min<double>(cores, std::ceil(quota / period)));
    };
    // Each line is "number:controllers:path". Version 2 has one line, with no controllers.
    std::ifstream groups(root / "proc/self/cgroup");
    for (std::string number, controllers, path;
         getline(groups, number, ':') && getline(groups, controllers, ':') && getline(groups, path);) {
        std::filesystem::path folder = root / "sys/fs/cgroup" / controllers;
        limitAt(folder);
        for (const auto& part : std::filesystem::path(path).relative_path()) limitAt(folder /= part);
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
    static const GroupLimits group;
    bytes = std::min(bytes, group.memoryBytes);
    if (rlimit cap{}; getrlimit(RLIMIT_AS, &cap) == 0) bytes = std::min<uint64_t>(bytes, cap.rlim_cur);
    return bytes;
}

}  // namespace lexiscope
