#pragma once

#include <cstdint>
#include <filesystem>

namespace lexiscope {

/// What a container, Slurm or systemd allows this process: the tightest limits of its control group and those above.
struct GroupLimits {
    /// `root` is the folder that holds proc and sys.
    explicit GroupLimits(const std::filesystem::path& root = "/");

    uint64_t memoryBytes = UINT64_MAX;
    int cores = INT32_MAX;  ///< The quota of processor time, rounded up.
};

/// The bytes this process could take without pushing the machine, or its control group, into swap or a kill.
uint64_t availableMemory();

/// The processor time that the calling thread has used. Unlike the clock, it stands still while other programs run.
double threadSeconds();

}  // namespace lexiscope
