#include "app/cli/command.h"
#include "core/store/check.h"

namespace lexiscope::cli {
namespace {

Reply checkWorkspace(Invocation& invocation) {
    // Opening the workspace would create an empty database, and every file would then count as left over.
    if (!exists(invocation.workspaceFolder / "workspace.sqlite"))
        throw Error("{} has no workspace.sqlite, so there is nothing to check.", invocation.workspaceFolder.string());
    using enum WorkspaceCheck::LeftOvers;
    const WorkspaceCheck check(invocation.workspace(), invocation.options.flag("dry-run") ? Keep : Clear,
                               invocation.terminal.progress());
    return {check.json(), check.report() + '\n', check.problems.empty() ? Exit::Done : Exit::Failed};
}

}  // namespace

std::vector<Command> workspaceCommands() {
    return {{.name = "check",
             .help = "Verify the workspace's database and files, and clear what killed programs left behind.",
             .options = {switchOption("dry-run", "Only say what is left over.")},
             .run = checkWorkspace}};
}

}  // namespace lexiscope::cli
