// How much the readers take. docs/limits.md gives these to users.
#pragma once

#include <algorithm>
#include <cstdint>

#include "core/platform/machine.h"

namespace lexiscope::limits {

constexpr size_t jsonDepth = 64;
/// Of an object that keeps its order, where each key is compared with all before it.
constexpr size_t jsonKeys = 50'000;
constexpr size_t columns = 1000;
constexpr size_t dimensions = 1'000'000;
constexpr size_t wordBytes = 1'000'000;
constexpr size_t pieces = 10'000'000;
/// Of evaluation sets, n-best lists, labels and a model's own files, each of which is held line by line.
constexpr uint64_t listBytes = 256'000'000;
constexpr size_t listLines = 5'000'000;

/// Of a corpus, or one line of any file. Places in a text are 32-bit, and tokenising needs as much again as the text.
inline uint64_t textBytes() {
    return std::min<uint64_t>(UINT32_MAX, availableMemory() / 3);
}

}  // namespace lexiscope::limits
