#include "core/platform/control_groups.h"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <string>

namespace lexiscope::platform {

std::vector<std::filesystem::path> controlGroupFolders(const std::filesystem::path& root) {
    std::vector<std::filesystem::path> folders;
    // Each line is "number:controllers:path". Version 2 has one line, with no controllers.
    std::ifstream groups(root / "proc/self/cgroup");
    for (std::string number, controllers, path;
         getline(groups, number, ':') && getline(groups, controllers, ':') && getline(groups, path);) {
        folders.push_back(root / "sys/fs/cgroup" / controllers);
        for (const auto& part : std::filesystem::path(path).relative_path()) folders.push_back(folders.back() / part);
    }
    return folders;
}

uint64_t memoryLimitOf(const std::filesystem::path& group) {
    // A file that is missing, or says "max", sets no limit. The second name is from version 1.
    for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
        if (uint64_t limit = 0; std::ifstream(group / name) >> limit) return limit;
    }
    return UINT64_MAX;
}

uint64_t memoryLeftIn(const std::filesystem::path& group) {
    uint64_t left = memoryLimitOf(group);
    std::ifstream statistics(group / "memory.stat");
    std::string key;
    for (uint64_t bytes = 0; statistics >> key >> bytes;) {
        if (key == "anon" || key == "total_rss") left -= std::min(left, bytes);
    }
    return left;
}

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

}  // namespace lexiscope::platform
