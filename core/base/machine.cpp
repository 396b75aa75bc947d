#include "core/base/machine.h"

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
    return bytes;
}

}  // namespace lexiscope
