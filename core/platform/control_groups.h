#pragma once

// Linux describes control groups in plain files. Other systems lack those files, and so have no such limits.

#include <cstdint>
#include <filesystem>
#include <vector>

namespace lexiscope::platform {

/// Returns the folders of this process's control groups and their ancestors. `root` holds proc and sys.
std::vector<std::filesystem::path> controlGroupFolders(const std::filesystem::path& root = "/");

/// Returns a group's limit on memory, or UINT64_MAX if it has none.
uint64_t memoryLimitOf(const std::filesystem::path& group);

/// Returns a group's limit, less what its processes hold already. Cached files do not count, as the system drops them.
uint64_t memoryLeftIn(const std::filesystem::path& group);

/// The tightest limits of this process's control group and its ancestors, as set by a container, Slurm or systemd.
struct GroupLimits {
    /// `root` is the folder that holds proc and sys.
    explicit GroupLimits(const std::filesystem::path& root = "/");

    uint64_t memoryBytes = UINT64_MAX;
    int cores = INT32_MAX;  ///< The quota of processor time, rounded up.
};

}  // namespace lexiscope::platform
