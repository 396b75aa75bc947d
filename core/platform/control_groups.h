#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

namespace lexiscope {

/// Returns the folders of this process's control groups and their ancestors. `root` holds proc and sys.
std::vector<std::filesystem::path> controlGroupFolders(const std::filesystem::path& root = "/");

/// Returns a group's limit on memory, or UINT64_MAX if it has none.
uint64_t memoryLimitOf(const std::filesystem::path& group);

/// Returns a group's limit, less what its processes hold already. Cached files do not count, as the system drops them.
uint64_t memoryLeftIn(const std::filesystem::path& group);

}  // namespace lexiscope
