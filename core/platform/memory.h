#pragma once

#include <cstddef>
#include <span>
#include <string>

namespace lexiscope::platform {

#if defined(__SANITIZE_ADDRESS__)
constexpr bool addressSanitizer = true;
#elif defined(__has_feature)
constexpr bool addressSanitizer = __has_feature(address_sanitizer);
#else
constexpr bool addressSanitizer = false;
#endif

/// Returns zeroed memory that starts on a cache line, on huge pages where the system has them. Pages take no room until
/// they are written. Under AddressSanitizer the memory comes from the heap, so that an overrun is reported.
void* allocatePages(size_t bytes);
void releasePages(void* memory, size_t bytes);

/// Maps a new file without a name, which is gone once it is unmapped or the process ends. Its room on the disk is
/// reserved at once, so that no later write can fail. Throws std::system_error.
void* mapTemporaryFile(const std::string& folder, size_t bytes);
void unmapFile(void* memory, size_t bytes);

/// Lets the system drop these pages of a mapped file from memory. It reads them again if they are needed.
void dropMappedPages(std::span<const char> bytes);

}  // namespace lexiscope::platform
