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

/// One use of a command: what was typed, and where to answer.
class Invocation {
public:
    Path workspaceFolder;
    std::map<std::string, std::string> arguments;           ///< By name; an optional one that was left out is absent.
    std::map<std::string, std::vector<std::string>> lists;  ///< Every value of each argument and option.
    Json given = Json::object();                            ///< The options that were typed, as checked values.
    Settings options;                                       ///< All options, with defaults for the rest.
    Terminal terminal;
    bool wantsJson = false;

    /// Opened on first use, so that commands which need none make none.
    Workspace& workspace() { return workspace_ ? *workspace_ : workspace_.emplace(workspaceFolder); }
    /// Goes on in another.
    void useWorkspace(const Path& folder) {
        workspace_.reset();
        workspaceFolder = folder;
    }
    /// The RUN of a command that manages runs.
    Run storedRun() { return findRun(workspace(), arguments.at("RUN")); }
    /// The RUN of a question.
    Run run() { return questioned(arguments.at("RUN")); }
    /// Finds a run that is to answer a question, and warns once if it has not finished.
    Run questioned(const std::string& reference);
    std::vector<Run> runs() {
        std::vector<Run> found;
        for (const std::string& reference : lists.at("RUN")) found.push_back(questioned(reference));
        return found;
    }
    /// Those of the typed options that `declaration` has.
    Json givenAmong(const Declaration& declaration) const { return declaredAmong(declaration, given); }

private:
    std::optional<Workspace> workspace_;
    std::set<std::string> warnedOf_;
};

enum class Exit { Done = 0, Failed = 1, Usage = 2, Interrupted = 130 };

/// What a command prints on standard output, in both forms.
struct Reply {
    Json json;
    std::string text;
    Exit exit = Exit::Done;
    int indent = 2;  ///< Of the JSON; -1 puts a mass of numbers on one line.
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
std::vector<Command> queryCommands();
std::vector<Command> textCommands();
std::vector<Command> viewCommands();
std::vector<Command> lessonCommands();
std::vector<Command> bundleCommands();
std::vector<Command> workspaceCommands();
std::vector<Command> shellCommands();
std::vector<Command> allCommands();

/// "--dim", or "-k".
std::string flagOf(const Setting& setting);
/// "NUMBER", "TEXT" or its choices; nothing for a switch.
std::string valueNameOf(const Setting& setting);

/// `export --format bundle`
Reply exportBundle(Invocation& invocation);
/// `import`, given a bundle or a folder of them.
Reply importBundles(Invocation& invocation, const std::vector<Path>& paths);

/// Has `train` run in a workspace of its own, and writes a bundle of the run, however that ended.
Reply trainIntoBundle(Invocation& invocation, const std::function<Reply()>& train);

TrainingWatcher watcherFor(Terminal& terminal);
/// Checks and adds the runs, and trains them in turn unless --queue is given.
Reply trainAll(Invocation& invocation, const std::vector<RunRequest>& requests);

Reply runReply(Invocation& invocation, const Run& run);

}  // namespace lexiscope::cli
