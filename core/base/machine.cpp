#include "core/base/machine.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>

namespace lexiscope {

uint64_t availableMemory() {
    auto bytes = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
    std::ifstream meminfo("/proc/meminfo");
    for (std::string key; meminfo >> key;) {
        if (uint64_t kibibytes = 0; key == "MemAvailable:" && meminfo >> kibibytes) bytes = kibibytes * 1024;
    }
    if (uint64_t limit = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> limit) bytes = std::min(bytes, limit);
    if (rlimit cap{}; getrlimit(RLIMIT_AS, &cap) == 0) bytes = std::min<uint64_t>(bytes, cap.rlim_cur);
    return bytes;
}

}  // namespace lexiscope
