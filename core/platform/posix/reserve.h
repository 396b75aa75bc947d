#pragma once

#include <cstddef>

namespace lexiscope::platform {

/// Makes an empty file this long, with real blocks behind it. Returns 0, or an error number. Linux and macOS differ
/// here.
int reserveOnDisk(int file, size_t bytes);

}  // namespace lexiscope::platform
