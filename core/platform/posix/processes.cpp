#include "core/platform/processes.h"

#include <QProcess>

namespace lexiscope::platform {

void runInBackground(QProcess& process) {
    process.setChildProcessModifier([] { lowerPriority(Priority::Training); });
}

std::string describeCrash(int code) {
    return "signal " + std::to_string(code);
}

const char* headlessPlugin() {
    return "offscreen";
}

}  // namespace lexiscope::platform
