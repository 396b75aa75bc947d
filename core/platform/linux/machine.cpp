#include "core/platform/machine.h"

#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>

#include "core/platform/control_groups.h"
#include "core/platform/posix/reserve.h"
#include "core/platform/processes.h"
#include "core/platform/processor.h"

namespace lexiscope::platform {

#if defined(__aarch64__)
Processor describeProcessor() {
    return {.dotProduct = (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0,
            .bfloat16 = (getauxval(AT_HWCAP2) & HWCAP2_BF16) != 0};
}
#endif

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

void lowerPriority(Priority priority) {
    setpriority(PRIO_PROCESS, 0, std::max(getpriority(PRIO_PROCESS, 0), static_cast<int>(priority)));
}

int reserveOnDisk(int file, size_t bytes) {
    return posix_fallocate(file, 0, static_cast<off_t>(bytes));
}

}  // namespace lexiscope::platform
