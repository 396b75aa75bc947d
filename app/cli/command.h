#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "app/cli/terminal.h"
#include "core/api/causal_lm.h"
#include "core/base/settings.h"
#include "core/eval/neighbours.h"
#include "core/runs/sources.h"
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

struct Argument {
    std::string name;
    std::string help;
    bool required = true;
    bool repeats = false;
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
std::vector<Command> wordCommands();
std::vector<Command> spaceCommands();
std::vector<Command> insideCommands();
std::vector<Command> languageCommands();
std::vector<Command> decodingCommands();
std::vector<Command> costCommands();
std::vector<Command> attentionCommands();
std::vector<Command> pictureCommands();
std::vector<Command> taskCommands();
std::vector<Command> tuningCommands();
std::vector<Command> layerCommands();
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

Argument runArgument();
/// An option that takes any text and has no default.
Setting textOption(std::string name, std::string help);
Setting switchOption(std::string name, std::string help);
Setting countOption();
Setting epochOption();
Setting alphaOption();
Setting restrictionOption();
Declaration methodOptions();
SearchOptions chosenSearch(const Settings& options, size_t count);
/// How the files of a corpus are to be read, by --encoding, --text-column and --as-written.
SourceReading chosenReading(const Invocation& invocation);

/// The run's model at the epoch that was asked for.
std::shared_ptr<const Model> modelOf(Invocation& invocation, const Run& run);
std::shared_ptr<const WordVectors> vectorsOf(Invocation& invocation, const Run& run);
/// With any --alpha.
std::shared_ptr<const CausalLm> languageModelOf(Invocation& invocation);
/// `eval --corpus`, which is for language models.
Reply evaluateOnCorpus(Invocation& invocation);
/// `eval --task`, and the options that it alone has.
Reply evaluateOnExamples(Invocation& invocation);
Declaration taskEvaluationOptions();

/// `export --format bundle`
Reply exportBundle(Invocation& invocation);
/// `import`, given a bundle or a folder of them.
Reply importBundles(Invocation& invocation, const std::vector<Path>& paths);

/// Has `train` run in a workspace of its own, and writes a bundle of the run, however that ended.
Reply trainIntoBundle(Invocation& invocation, const std::function<Reply()>& train);

TrainingWatcher watcherFor(Terminal& terminal);
/// Checks and adds the runs, and trains them in turn unless --queue is given.
Reply trainAll(Invocation& invocation, const std::vector<RunRequest>& requests);

/// Values that go row by row, as a list of lists.
Json rowsOf(const Vector& values, size_t width);

Reply runReply(Invocation& invocation, const Run& run);

}  // namespace lexiscope::cli
