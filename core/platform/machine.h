#pragma once

#include <cstdint>
#include <filesystem>

namespace lexiscope {

/// The tightest limits of this process's control group and its ancestors, as set by a container, Slurm or systemd.
struct GroupLimits {
    /// `root` is the folder that holds proc and sys.
    explicit GroupLimits(const std::filesystem::path& root = "/");

    uint64_t memoryBytes = UINT64_MAX;
    int cores = INT32_MAX;  ///< The quota of processor time, rounded up.
};

/// Returns the bytes this process could allocate before the machine swaps or its control group kills it.
uint64_t availableMemory();

/// Returns the CPU time that the calling thread has used, which excludes time given to other programs.
double threadSeconds();

/// These are values of niceness. The window's own thread has 0, and so comes before both.
enum class Priority { Query = 6, Training = 10 };

/// Applies to the calling thread and to those that it starts. A priority is never raised.
void lowerPriority(Priority priority);

}  // namespace lexiscope
