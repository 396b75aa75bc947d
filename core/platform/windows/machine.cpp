#include "core/platform/machine.h"

#include <windows.h>

#include <algorithm>
#include <chrono>

namespace lexiscope::platform {

uint64_t availableMemory() {
    MEMORYSTATUSEX status{.dwLength = sizeof status};
    GlobalMemoryStatusEx(&status);
    // Windows refuses an allocation that memory and the page file together could not hold.
    return std::min(status.ullAvailPhys, status.ullAvailPageFile);
}

double threadSeconds() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

std::tm localTime() {
    const std::time_t now = std::time(nullptr);
    std::tm local{};
    localtime_s(&local, &now);
    return local;
}

}  // namespace lexiscope::platform
