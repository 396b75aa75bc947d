#include "core/platform/control_groups.h"

#include <algorithm>
#include <fstream>
#include <string>

namespace lexiscope {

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

}  // namespace lexiscope
