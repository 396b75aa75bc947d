#include "app/cli/command.h"

#include "core/runs/run_report.h"

namespace lexiscope::cli {

Run Invocation::questioned(const std::string& reference) {
    Run found = findRun(workspace(), reference);
    if (!given.contains("epoch") && !unfinishedNote(found).empty() && warnedOf_.insert(found.id).second)
        terminal.warn({unfinishedNote(found)});
    return found;
}

std::vector<Command> allCommands() {
    std::vector<Command> commands;
    for (const auto group : {trainingCommands, runCommands, queueCommands, starterCommands, queryCommands, textCommands,
                             viewCommands, lessonCommands, bundleCommands, workspaceCommands, shellCommands}) {
        std::ranges::move(group(), std::back_inserter(commands));
    }
    return commands;
}

std::string flagOf(const Setting& setting) {
    return (setting.name.size() == 1 ? "-" : "--") + setting.name;
}

std::string valueNameOf(const Setting& setting) {
    if (setting.initial.is_boolean()) return {};
    return !setting.choices.empty() ? join(setting.choices, "|") : setting.initial.is_string() ? "TEXT" : "NUMBER";
}

Reply runReply(Invocation& invocation, const Run& run) {
    return {runJson(invocation.workspace(), run), runDetails(invocation.workspace(), run).toText()};
}

}  // namespace lexiscope::cli
