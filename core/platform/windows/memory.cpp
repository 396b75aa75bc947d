#include "core/platform/memory.h"

#include <windows.h>

#include <QUuid>
#include <filesystem>
#include <new>
#include <system_error>

namespace lexiscope::platform {

void* allocatePages(size_t bytes) {
    // Large pages need a privilege that ordinary users lack.
    void* memory = VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    if (memory == nullptr) throw std::bad_alloc();
    return memory;
}

void releasePages(void* memory, size_t /*bytes*/) {
    VirtualFree(memory, 0, MEM_RELEASE);
}

void* mapTemporaryFile(const std::string& folder, size_t bytes) {
    const auto path =
        std::filesystem::path(folder) / ("lexiscope-" + QUuid::createUuid().toString(QUuid::Id128).toStdString());
    const HANDLE file = CreateFileW(path.c_str(), GENERIC_READ | GENERIC_WRITE, 0, nullptr, CREATE_NEW,
                                    FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, nullptr);
    if (file == INVALID_HANDLE_VALUE) throw std::system_error(static_cast<int>(GetLastError()), std::system_category());
    // The mapping gives the file its size, and the view keeps the file alive after both handles are closed.
    const HANDLE mapping = CreateFileMappingW(file, nullptr, PAGE_READWRITE, static_cast<DWORD>(bytes >> 32),
                                              static_cast<DWORD>(bytes), nullptr);
    void* memory = mapping != nullptr ? MapViewOfFile(mapping, FILE_MAP_WRITE, 0, 0, bytes) : nullptr;
    const DWORD cause = GetLastError();
    if (mapping != nullptr) CloseHandle(mapping);
    CloseHandle(file);
    if (memory == nullptr) throw std::system_error(static_cast<int>(cause), std::system_category());
    return memory;
}

void unmapFile(void* memory, size_t /*bytes*/) {
    UnmapViewOfFile(memory);
}

void dropMappedPages(std::span<const char> bytes) {
    // Unlocking pages that were never locked takes them out of the working set.
    VirtualUnlock(const_cast<char*>(bytes.data()), bytes.size());
}

}  // namespace lexiscope::platform
