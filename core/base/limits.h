// Limits on the size of input files. docs/limits.md lists them for users.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "core/platform/machine.h"

namespace lexiscope::limits {

constexpr size_t jsonDepth = 64;
/// The most keys in one object. An ordered object compares each new key with all earlier keys.
constexpr size_t jsonKeys = 50'000;
constexpr size_t columns = 1000;
constexpr size_t dimensions = 1'000'000;
constexpr size_t wordBytes = 1'000'000;
constexpr size_t pieces = 10'000'000;
/// Limits for files that are held line by line: evaluation sets, n-best lists, labels and a model's text files.
constexpr uint64_t listBytes = 256'000'000;
constexpr size_t listLines = 5'000'000;

/// Returns the size limit of text that is held in memory, such as a table or a line. Text offsets are 32-bit, and
/// converting the text doubles the memory needed.
inline uint64_t textBytes() {
    return std::min<uint64_t>(UINT32_MAX, platform::availableMemory() / 3);
}

/// Throws if `bytes` of the named text are too many to convert in memory.
void requireRoomFor(uint64_t bytes, std::string_view name, uint64_t limit = textBytes());

}  // namespace lexiscope::limits
