#pragma once

#include <cstdint>

namespace lexiscope {

/// The bytes this process could take without pushing the machine, or its container, into swap or a kill.
uint64_t availableMemory();

}  // namespace lexiscope
