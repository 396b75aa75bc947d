#include "core/base/footprint.h"

#include "core/base/strings.h"
#include "core/platform/machine.h"

namespace lexiscope {

uint64_t freeDisk(Path folder) {
    // A folder that cannot be looked into counts as missing, and the write itself then reports it.
    std::error_code unreadable;
    for (folder = absolute(folder); !exists(folder, unreadable);) folder = folder.parent_path();
    return space(folder, unreadable).available;
}

Capacity Footprint::capacity() const {
    return {platform::availableMemory(), disk > 0 ? freeDisk(folder) : 0};
}

std::string Footprint::describe(const Capacity& available) const {
    if (memory > available.memory) {
        return fmt::format(
            "{} needs about {} of memory, and only {} is available. Close other programs, or choose a smaller model.",
            name, formatBytes(memory), formatBytes(available.memory));
    }
    if (disk > available.disk) {
        return fmt::format("{} needs {} on the disk that holds {}, and only {} is free there.", name, formatBytes(disk),
                           folder.string(), formatBytes(available.disk));
    }
    const std::string held = fmt::format("{} needs about {} of memory, and {} is available.", name, formatBytes(memory),
                                         formatBytes(available.memory));
    if (disk == 0) return held + " There are no weights to download.";
    return fmt::format("{} {} {}, and the disk has {} free.", held, download > 0 ? "The download is" : "Its copy takes",
                       formatBytes(download > 0 ? download : disk), formatBytes(available.disk));
}

void Footprint::require(const Capacity& available) const {
    if (memory > available.memory) throw MemoryShortage("{}", describe(available));
    if (disk > available.disk) throw DiskFull("{}", describe(available));
}

}  // namespace lexiscope
