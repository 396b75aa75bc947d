#include "app/cli/command.h"
#include "core/queries/compare/marks.h"
#include "core/store/check.h"

namespace lexiscope::cli {
namespace {

Reply checkWorkspace(Invocation& invocation) {
    // A new database would make left-overs of every file.
    if (!exists(invocation.workspaceFolder / "workspace.sqlite"))
        throw Error("{} has no workspace.sqlite, so there is nothing to check.", invocation.workspaceFolder.string());
    using enum WorkspaceCheck::LeftOvers;
    const WorkspaceCheck check(invocation.workspace(), invocation.options.flag("dry-run") ? Keep : Clear,
                               invocation.terminal.progress());
    return {check.json(), check.report() + '\n', check.problems.empty() ? Exit::Done : Exit::Failed};
}

Reply markRuns(Invocation& invocation) {
    ModelCache cache(invocation.workspace().folder());
    const Marks marks(
        cache, invocation.lists.at("RUN").empty() ? handedIn(listRuns(invocation.workspace())) : invocation.runs(),
        invocation.arguments.at("SRC"), invocation.givenAmong(markDeclaration()), invocation.terminal.progress());
    if (!marks.caveat().empty()) invocation.terminal.warn({marks.caveat()});
    return {marks.json(), invocation.options.flag("csv") ? marks.table().toCsv() : marks.table().toText()};
}

}  // namespace

std::vector<Command> workspaceCommands() {
    return {{.name = "mark",
             .help = "Score many people's runs on one test file, in one table.",
             .arguments = {{"SRC", "The test: a text, labelled examples, analogies or rated pairs."},
                           {"RUN", "Left out, they are all that came in bundles.", false, true}},
             .options = Declaration{switchOption("csv", "Print CSV instead of a table.")} + markDeclaration(),
             .run = markRuns},
            {.name = "check",
             .help = "Verify the workspace's database and files, and clear what killed programs left behind.",
             .options = {switchOption("dry-run", "Only say what is left over.")},
             .run = checkWorkspace}};
}

}  // namespace lexiscope::cli
