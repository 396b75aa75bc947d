#include "core/platform/memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstring>
#include <new>

namespace lexiscope::platform {

constexpr std::align_val_t cacheLine{64};

void* allocatePages(size_t bytes) {
    if (addressSanitizer) return std::memset(operator new(bytes, cacheLine), 0, bytes);
    void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw std::bad_alloc();
#if defined(MADV_HUGEPAGE)
    madvise(memory, bytes, MADV_HUGEPAGE);  // Embedding rows are read at random, which defeats the TLB on small pages.
#endif
    return memory;
}

void releasePages(void* memory, size_t bytes) {
    if (addressSanitizer) return operator delete(memory, cacheLine);
    munmap(memory, bytes);
}

void dropMappedPages(std::span<const char> bytes) {
    const size_t intoPage = reinterpret_cast<uintptr_t>(bytes.data()) % getpagesize();
    madvise(const_cast<char*>(bytes.data()) - intoPage, bytes.size() + intoPage, MADV_DONTNEED);
}

}  // namespace lexiscope::platform
