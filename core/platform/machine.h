#pragma once

#include <cstdint>
#include <ctime>

namespace lexiscope::platform {

/// Returns the bytes this process could allocate before the machine swaps or its control group kills it.
uint64_t availableMemory();

/// Returns the CPU time that the calling thread has used, which excludes time given to other programs. Windows counts
/// that only in steps of 16 ms, so there it is the time that has passed.
double threadSeconds();

std::tm localTime();

}  // namespace lexiscope::platform
