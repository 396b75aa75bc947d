#include "core/platform/processes.h"

#include <fmt/format.h>
#include <windows.h>

#include <QProcess>
#include <algorithm>

namespace lexiscope::platform {

void lowerPriority(Priority priority) {
    const int wanted = priority == Priority::Query ? THREAD_PRIORITY_BELOW_NORMAL : THREAD_PRIORITY_LOWEST;
    SetThreadPriority(GetCurrentThread(), std::min(GetThreadPriority(GetCurrentThread()), wanted));
}

void runInBackground(QProcess& process) {
    process.setCreateProcessArgumentsModifier(
        [](QProcess::CreateProcessArguments* arguments) { arguments->flags |= BELOW_NORMAL_PRIORITY_CLASS; });
}

std::string describeCrash(int code) {
    return fmt::format("the exception 0x{:08X}", static_cast<unsigned>(code));
}

const char* headlessPlugin() {
    // Qt's offscreen plugin does not know the system's fonts here, and this one needs no screen.
    return "windows";
}

}  // namespace lexiscope::platform
