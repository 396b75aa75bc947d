#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "app/cli/terminal.h"
#include "core/base/settings.h"
#include "core/queries/common/query.h"
#include "core/runs/train.h"

namespace lexiscope::cli {

/// One use of a command: its arguments and options, the workspace, and the terminal.
class Invocation {
public:
    Path workspaceFolder;
    std::map<std::string, std::string> arguments;           ///< By name; an omitted optional argument is absent.
    std::map<std::string, std::vector<std::string>> lists;  ///< Every value of each argument and option.
    Json given = Json::object();                            ///< The options that were typed, as checked values.
    Settings options;                                       ///< All options, with defaults for the rest.
    Terminal terminal;
    bool wantsJson = false;

    /// The workspace is opened on first use, so that a command which needs none does not create one.
    Workspace& workspace() { return workspace_ ? *workspace_ : workspace_.emplace(workspaceFolder); }
    /// Switches to the workspace in another folder.
    void useWorkspace(const Path& folder) {
        workspace_.reset();
        workspaceFolder = folder;
    }
    /// Returns the run that the RUN argument names, with no warning if it is unfinished.
    Run storedRun() { return findRun(workspace(), arguments.at("RUN")); }
    /// Returns the run that the RUN argument names, and warns if it is unfinished.
    Run run() { return questioned(arguments.at("RUN")); }
    /// Finds a run whose model is about to be used, and warns once if it has not finished training.
    Run questioned(const std::string& reference);

    /// Returns the typed options that belong to `declaration`.
    Json givenAmong(const Declaration& declaration) const { return declaredAmong(declaration, given); }

private:
    std::optional<Workspace> workspace_;
    std::set<std::string> warnedOf_;
};

enum class Exit { Done = 0, Failed = 1, Usage = 2, Interrupted = 130 };

/// What a command prints on standard output, as JSON and as text.
struct Reply {
    Json json;
    std::string text;
    Exit exit = Exit::Done;
    int indent = 2;  ///< The JSON's indentation; -1 prints it on one line.
};

struct Command {
    std::string name;
    std::string help;
    std::vector<Argument> arguments;
    Declaration options;
    std::vector<std::string> requiredOptions;
    std::function<Reply(Invocation&)> run;
    std::vector<Command> subcommands;
};

std::vector<Command> trainingCommands();
std::vector<Command> runCommands();
std::vector<Command> queueCommands();
std::vector<Command> starterCommands();
std::vector<Command> queryCommands();
std::vector<Command> textCommands();
std::vector<Command> viewCommands();
std::vector<Command> lessonCommands();
std::vector<Command> bundleCommands();
std::vector<Command> workspaceCommands();
std::vector<Command> shellCommands();
std::vector<Command> allCommands();

/// Returns the flag as it is typed, such as "--dim" or "-k".
std::string flagOf(const Setting& setting);
/// Returns the value's placeholder in help: "NUMBER", "TEXT" or the choices. A switch has none.
std::string valueNameOf(const Setting& setting);

/// Implements `bundle` and `export --format bundle`.
Reply exportBundle(Invocation& invocation);
/// Implements `import` for a bundle or a folder of bundles.
Reply importBundles(Invocation& invocation, const std::vector<Path>& paths);

/// Calls `train` in a temporary workspace, and writes a bundle of the run even if it stopped or failed.
Reply trainIntoBundle(Invocation& invocation, const std::function<Reply()>& train);

TrainingWatcher watcherFor(Terminal& terminal);
/// Trains the runs that `next` gives, until it gives none or the user interrupts.
Reply trainInTurn(Invocation& invocation, const std::function<std::optional<Run>()>& next, bool onlyIfQueued);
/// Checks and adds the runs, and trains them one after another unless --queue is given.
Reply trainAll(Invocation& invocation, const std::vector<RunRequest>& requests);

Reply runReply(Invocation& invocation, const Run& run);

}  // namespace lexiscope::cli
