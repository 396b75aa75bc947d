#include "core/platform/memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <new>
#include <system_error>

#include "core/platform/posix/reserve.h"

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

void* mapTemporaryFile(const std::string& folder, size_t bytes) {
    std::string path = folder + "/lexiscope-XXXXXX";
    const int file = mkstemp(path.data());
    if (file < 0) throw std::system_error(errno, std::generic_category());
    unlink(path.c_str());
    int failure = reserveOnDisk(file, bytes);
    void* memory = failure == 0 ? mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0) : nullptr;
    if (memory == MAP_FAILED) failure = errno;
    close(file);
    if (failure != 0) throw std::system_error(failure, std::generic_category());
    return memory;
}

void unmapFile(void* memory, size_t bytes) {
    munmap(memory, bytes);
}

void dropMappedPages(std::span<const char> bytes) {
    const size_t intoPage = reinterpret_cast<uintptr_t>(bytes.data()) % sysconf(_SC_PAGESIZE);
    madvise(const_cast<char*>(bytes.data()) - intoPage, bytes.size() + intoPage, MADV_DONTNEED);
}

}  // namespace lexiscope::platform
