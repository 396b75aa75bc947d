#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace lexiscope {

// Containers for a corpus, as text or as token ids. A large one lives in a temporary file that is mapped into memory,
// so the system keeps only as much of it in memory as there is room for.

/// Blocks of at least this many bytes are mapped from a file, and smaller ones come from the heap.
constexpr size_t smallestMappedBlock = size_t{64} << 20;

/// The file is in $TMPDIR, or else in the system's folder for large temporary files. Throws if there is no room.
void* allocateMappedIfLarge(size_t bytes);
void releaseMappedIfLarge(void* block, size_t bytes);

template <typename T>
struct MappedAllocator {
    using value_type = T;  // NOLINT(readability-identifier-naming): the standard library requires this name.

    MappedAllocator() = default;
    template <typename Other>
    explicit MappedAllocator(const MappedAllocator<Other>& /*other*/) {}

    T* allocate(size_t count) { return static_cast<T*>(allocateMappedIfLarge(count * sizeof(T))); }
    void deallocate(T* block, size_t count) { releaseMappedIfLarge(block, count * sizeof(T)); }
    bool operator==(const MappedAllocator&) const = default;
};

template <typename T>
using MappedVector = std::vector<T, MappedAllocator<T>>;
using MappedString = std::basic_string<char, std::char_traits<char>, MappedAllocator<char>>;

}  // namespace lexiscope
