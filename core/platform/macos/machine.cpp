#include "core/platform/machine.h"

#include <fcntl.h>
#include <mach/mach.h>
#include <pthread/qos.h>
#include <sys/resource.h>
#include <sys/sysctl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "core/platform/posix/reserve.h"
#include "core/platform/processes.h"
#include "core/platform/processor.h"

namespace lexiscope::platform {
namespace {

/// Returns 0 if this version of the system does not know the name.
template <typename Number>
Number systemValue(const char* name) {
    Number value = 0;
    size_t size = sizeof value;
    return sysctlbyname(name, &value, &size, nullptr, 0) == 0 ? value : 0;
}

}  // namespace

#if defined(__aarch64__)
Processor describeProcessor() {
    return {.dotProduct = systemValue<int32_t>("hw.optional.arm.FEAT_DotProd") != 0,
            .bfloat16 = systemValue<int32_t>("hw.optional.arm.FEAT_BF16") != 0};
}
#endif

uint64_t availableMemory() {
    const auto total = systemValue<uint64_t>("hw.memsize");
    static const mach_port_t host = mach_host_self();
    vm_statistics64_data_t pages{};
    mach_msg_type_number_t count = HOST_VM_INFO64_COUNT;
    if (host_statistics64(host, HOST_VM_INFO64, reinterpret_cast<host_info64_t>(&pages), &count) != KERN_SUCCESS)
        return total;
    // This is Activity Monitor's "Memory Used": the programs' own pages, the wired ones and the compressed ones.
    const uint64_t used =
        uint64_t{pages.internal_page_count} - pages.purgeable_count + pages.wire_count + pages.compressor_page_count;
    return total - std::min<uint64_t>(total, used * vm_kernel_page_size);
}

void lowerPriority(Priority priority) {
    // Niceness belongs to the whole process here, so a query's thread takes a lower quality of service instead.
    if (priority == Priority::Query) {
        pthread_set_qos_class_self_np(QOS_CLASS_USER_INITIATED, 0);
        return;
    }
    setpriority(PRIO_PROCESS, 0, std::max(getpriority(PRIO_PROCESS, 0), static_cast<int>(priority)));
}

int reserveOnDisk(int file, size_t bytes) {
    fstore_t room{.fst_flags = F_ALLOCATEALL, .fst_posmode = F_PEOFPOSMODE, .fst_length = static_cast<off_t>(bytes)};
    return fcntl(file, F_PREALLOCATE, &room) == -1 || ftruncate(file, room.fst_length) != 0 ? errno : 0;
}

}  // namespace lexiscope::platform
