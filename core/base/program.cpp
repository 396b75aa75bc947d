#include "core/base/program.h"

#include "core/base/files.h"
#include "core/base/strings.h"
#include "core/platform/terminal.h"

namespace lexiscope {

void prepareProgram() {
    platform::prepareProcess();
    // Debian's Qt knows file types only from the system's database, so the relocatable package brings a copy.
    if (exists(dataFolder() / "mime")) {
        const QString folders = qEnvironmentVariable("XDG_DATA_DIRS", "/usr/local/share:/usr/share");
        qputenv("XDG_DATA_DIRS", (folders + ':' + qString(dataFolder().string())).toUtf8());
    }
}

}  // namespace lexiscope
