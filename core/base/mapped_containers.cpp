#include "core/base/mapped_containers.h"

#include <system_error>

#include "core/base/error.h"
#include "core/base/strings.h"
#include "core/platform/files.h"
#include "core/platform/memory.h"

namespace lexiscope {

void* allocateMappedIfLarge(size_t bytes) {
    if (bytes < smallestMappedBlock) return operator new(bytes);
    const std::string folder = qEnvironmentVariable("TMPDIR", qString(platform::largeTemporaryFolder())).toStdString();
    try {
        return platform::mapTemporaryFile(folder, bytes);
    } catch (const std::system_error& error) {
        throw DiskFull("A text this large needs a temporary file of {} in {}: {}. Set TMPDIR to a folder with room.",
                       formatBytes(bytes), folder, error.code().message());
    }
}

void releaseMappedIfLarge(void* block, size_t bytes) {
    bytes < smallestMappedBlock ? operator delete(block) : platform::unmapFile(block, bytes);
}

}  // namespace lexiscope
