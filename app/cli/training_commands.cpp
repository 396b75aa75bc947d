#include <algorithm>
#include <cmath>

#include "app/cli/command.h"
#include "core/base/strings.h"
#include "core/bundles/sweep_jobs.h"
#include "core/formats/running_text.h"
#include "core/models/catalogue.h"
#include "core/queries/compare/comparison.h"
#include "core/queries/words/analogy_count.h"
#include "core/runs/command_line.h"
#include "core/runs/run_report.h"
#include "core/runs/run_tasks.h"
#include "core/runs/sweep.h"
#include "core/runs/train.h"

namespace lexiscope::cli {
namespace {

/// Returns the options that name a model family's data and base models.
Declaration dataOptions(const Family& family) {
    Declaration bases;
    for (const Family::BaseRole& role : family.baseRoles) bases.push_back(textOption(role.name, role.help));
    if (family.learnsFrom == Family::Data::Text)
        return Declaration{textOption("corpus", "The text to train on: a file, a folder, builtin:NAME or corpus:NAME."),
                           textOption("valid", "The validation text, on which the loss is measured after each epoch."),
                           textOption("test", "The test text, on which the loss is measured once, at the end.")} +
               bases + runningTextDeclaration();
    Declaration options{textOption("task", "The examples to train on: a file, a folder, builtin:NAME or corpus:NAME."),
                        textOption("valid", "The validation set, on which the run is scored as it trains."),
                        textOption("test", "The test set, on which the run is scored once, at the end.")};
    options = options + bases;
    if (family.tunes())
        options.push_back(textOption(
            "base-text", "Text whose perplexity measures forgetting; by default, the base's validation text."));
    if (family.learnsFrom != Family::Data::Translations) return options;
    return options +
           Declaration{textOption("corpus", "In place of --task: sentences, one on each line."),
                       textOption("target", "The translations of --corpus, line by line."),
                       textOption("valid-target",
                                  "The translations of --valid, line by line, unless that file has two columns."),
                       textOption("test-target",
                                  "The translations of --test, line by line, unless that file has two columns.")};
}

Declaration requestOptions() {
    return {
        textOption("name", "A label for the run."),
        countOption("max-memory", 0, "Refuse a run that needs more megabytes than this; 0 means what is free.", 0, 1e9),
        switchOption("queue", "Add the run to the queue instead of training it now.")};
}

Declaration startOptions() {
    return requestOptions() + Declaration{switchOption("dry-run", "Only print the estimated time and memory.")};
}

/// Reports a run that failed or was stopped, and returns the exit code.
Exit reportEnd(Terminal& terminal, const Run& run) {
    if (run.status == Status::Failed) {
        terminal.say("Error: " + run.message);
        return Exit::Failed;
    }
    if (run.status != Status::Stopped) return Exit::Done;
    terminal.say("Stopped. Go on with: lexiscope-cli resume " + shortId(run));
    return Exit::Interrupted;
}

/// Says how many analogies finished word vectors get right, unless they know none of the questions.
void sayAnalogyCount(Invocation& invocation, const Run& run) {
    if (!AnalogyCount::suits(run)) return;
    ModelCache cache(invocation.workspace().folder());
    Request request{{run}};
    const Answer<AnalogyCount> count = answer<AnalogyCount>(cache, request, invocation.terminal.progress());
    if (count->own.answered > 0) invocation.terminal.say(count->sentence());
}

Reply endedReply(Invocation& invocation, const Run& run) {
    Reply reply = runReply(invocation, run);
    reply.exit = reportEnd(invocation.terminal, run);
    sayAnalogyCount(invocation, run);
    return reply;
}

RunRequest completed(RunRequest request, const Invocation& invocation) {
    const Settings& options = invocation.options;
    if (invocation.given.contains("corpus") && invocation.given.contains("task"))
        throw UsageError("Give --task or --corpus, not both.");
    const std::initializer_list<std::pair<std::string, const char*>> roles{{"train", "corpus"},
                                                                           {"train", "task"},
                                                                           {"valid", "valid"},
                                                                           {"test", "test"},
                                                                           {"base", "base-text"},
                                                                           {targetRole("train"), "target"},
                                                                           {targetRole("valid"), "valid-target"},
                                                                           {targetRole("test"), "test-target"}};
    for (const auto& [role, option] : roles) {
        if (!invocation.given.contains(option)) continue;
        request.sources[role] = options.text(option);
        request.sources.erase(targetRole(role));  // A duplicated run's translations belong to its old source.
    }
    for (const Family::BaseRole& role : familyNamed(request.model).baseRoles) {
        if (!invocation.given.contains(role.name)) continue;
        request.parents[role.name] = options.text(role.name);
        request.bases.erase(role.name);
        if (!invocation.given.contains("base-text")) request.sources.erase(role.name);
    }
    if (familyNamed(request.model).learnsFrom == Family::Data::Text)
        request.reading = invocation.givenAmong(runningTextDeclaration());
    request.name = options.text("name");
    if (invocation.lists.contains("vary")) request.varied = invocation.lists.at("vary");
    if (options.count("max-memory") > 0) request.memoryLimit = options.count("max-memory") * 1'000'000;
    return request;
}

Reply start(Invocation& invocation, const RunRequest& request) {
    const Settings& options = invocation.options;
    RunPlan plan = planRun(invocation.workspaceFolder, completed(request, invocation), invocation.terminal.progress());
    invocation.terminal.warn(plan.warnings);
    const Estimate& estimate = plan.estimate;
    if (options.flag("dry-run")) {
        Reply reply{{{"settings", plan.settings.json()},
                     {"vocabulary", estimate.vocabulary},
                     {"parameters", estimate.parameters},
                     {"seconds", estimate.seconds},
                     {"memory_bytes", estimate.memoryBytes},
                     {"disk_bytes", estimate.diskBytes},
                     {"cache_bytes", estimate.cacheBytes},
                     {"warnings", plan.warnings}},
                    describeEstimate(estimate) + '\n'};
        for (const Encoding& encoding : estimate.layout) {
            reply.json["layout"].push_back(encoding.each(&Encoding::Token::name));
            reply.text += join(encoding.each(&Encoding::Token::name), " ") + '\n';
        }
        for (const auto& [part, values] : estimate.rates) reply.json["rates"][part] = values;
        if (!estimate.rates.empty()) reply.text += learningRateTable(estimate, 10).toText();
        return reply;
    }
    invocation.terminal.say(describeEstimate(estimate));
    if (options.flag("queue")) return runReply(invocation, addRun(invocation.workspace(), plan));
    const auto told = static_cast<ptrdiff_t>(plan.warnings.size());
    const Run run = trainPlannedRun(invocation.workspace(), std::move(plan), watcherFor(invocation.terminal));
    invocation.terminal.warn({run.warnings.begin() + told, run.warnings.end()});
    return endedReply(invocation, run);
}

Reply trainOne(Invocation& invocation, const RunRequest& request) {
    if (invocation.given.contains("bundle"))
        return trainIntoBundle(invocation, [&] { return start(invocation, request); });
    if (invocation.given.contains("inputs") || invocation.given.contains("author"))
        throw UsageError("--inputs and --author go with --bundle.");
    return start(invocation, request);
}

Reply sweep(Invocation& invocation, const RunRequest& request) {
    if (invocation.given.contains("print") != invocation.given.contains("bundles"))
        throw UsageError("--print and --bundles go together: the jobs need a folder to write into.");
    if (!invocation.given.contains("print")) return trainAll(invocation, expandSweep(completed(request, invocation)));
    const std::string folder = invocation.options.text("bundles");
    const std::string jobs = sweepJobs(invocation.workspace(), completed(request, invocation), folder,
                                       invocation.options.text("print") == "slurm" ? JobForm::Slurm : JobForm::Commands,
                                       invocation.terminal.progress());
    invocation.terminal.say(
        "When the jobs are done: " +
        commandLine(std::filesystem::weakly_canonical(invocation.workspaceFolder), "import", {folder}));
    return {{{"script", jobs}}, jobs};
}

/// Gives the command one subcommand for each model, with its options and the model's own.
Command forEachModel(Command train, Reply (*perform)(Invocation&, const RunRequest&)) {
    train.run = [](Invocation&) -> Reply {
        throw UsageError("Name the model to train; lexiscope-cli models lists them.");
    };
    const Declaration options = std::exchange(train.options, {});
    const std::vector<std::string> required = std::exchange(train.requiredOptions, {});
    for (const Family* family : trainableFamilies()) {
        Words presets;
        for (const Preset& each : family->presets) presets.push_back(each.name);
        const Setting preset = choiceOption("preset", presets, "A set of settings to start from.");
        train.subcommands.push_back(
            {.name = family->name,
             .help = family->summary,
             .options = dataOptions(*family) + options + Declaration{preset} + family->declaration,
             .requiredOptions = required,
             .run = [family, perform](Invocation& invocation) {
                 return perform(invocation, {.model = family->name,
                                             .preset = invocation.options.text("preset"),
                                             .settings = invocation.givenAmong(family->declaration)});
             }});
    }
    return train;
}

Command duplicateCommand() {
    // The flags of all models are accepted as text, and the run's own model then checks the given ones.
    Declaration changes;
    Declaration sources;
    for (const Family* family : trainableFamilies()) {
        for (const Setting& option : dataOptions(*family)) {
            if (std::ranges::count(sources, option.name, &Setting::name) == 0) sources.push_back(option);
        }
        for (const Setting& setting : family->declaration) {
            if (std::ranges::count(changes, setting.name, &Setting::name) > 0) continue;
            changes.push_back(setting.initial.is_boolean() ? setting : textOption(setting.name, setting.help));
        }
    }
    std::erase_if(sources,
                  [&](const Setting& option) { return std::ranges::count(changes, option.name, &Setting::name) > 0; });
    return {.name = "duplicate",
            .help = "Train a new run like an old one, with any settings changed.",
            .arguments = {runArgument()},
            .options = sources + startOptions() + changes,
            .run = [changes](Invocation& invocation) {
                RunRequest request = duplicateRequest(invocation.storedRun());
                Json changed = invocation.givenAmong(changes);
                // For a text corpus, --text-column says how to read --corpus and is not a setting of the model.
                if (familyNamed(request.model).learnsFrom == Family::Data::Text) changed.erase("text-column");
                request.change(changed);
                return start(invocation, request);
            }};
}

Reply listModels(Invocation& /*invocation*/) {
    Reply reply{Json::array(), {}};
    Table table{{"Model", "Capabilities", "What it is"}};
    for (const Family* family : trainableFamilies()) {
        Json presets = Json::object();
        for (const Preset& preset : family->presets) presets[preset.name] = preset.settings;
        const std::vector<std::string> capabilities(family->capabilities.begin(), family->capabilities.end());
        reply.json.push_back({{"name", family->name},
                              {"capabilities", capabilities},
                              {"summary", family->summary},
                              {"defaults", Settings(family->declaration, Json::object()).json()},
                              {"presets", presets}});
        table.rows.push_back({family->name, join(capabilities, ", "), family->summary});
    }
    reply.text = table.toText();
    return reply;
}

Reply resume(Invocation& invocation) {
    Workspace& workspace = invocation.workspace();
    const std::string id = invocation.storedRun().id;
    if (!invocation.options.flag("queue")) {
        return endedReply(invocation, resumeRun(workspace, id, watcherFor(invocation.terminal),
                                                invocation.options.flag("if-queued")));
    }
    requeueRun(workspace, id);
    return runReply(invocation, findRun(workspace, id));
}

}  // namespace

Reply trainInTurn(Invocation& invocation, const std::function<std::optional<Run>()>& next, bool onlyIfQueued) {
    Workspace& workspace = invocation.workspace();
    Reply reply{Json::array(), {}};
    std::vector<Run> done;
    while (const std::optional<Run> run = Terminal::interrupted() ? std::nullopt : next()) {
        // If another process takes the run off the queue first, this command does not report it.
        bool own = false;
        TrainingWatcher watcher = watcherFor(invocation.terminal);
        watcher.onResume = [&](const Run& taken) {
            own = true;
            invocation.terminal.say(fmt::format("Training {}: about {} left.", inQuotes(taken.name),
                                                formatSeconds(std::max(1.0, taken.summary.secondsLeft))));
        };
        const Run ended = resumeRun(workspace, run->id, watcher, onlyIfQueued);
        if (!own) continue;
        done.push_back(ended);
        reply.json.push_back(runJson(workspace, ended));
        reply.exit = std::max(reply.exit, reportEnd(invocation.terminal, ended));
    }
    ModelCache cache(workspace.folder());
    reply.text = done.empty()   ? "The queue is empty.\n"
                 : onlyIfQueued ? runsTable(done).toText()
                                : Comparison(cache, done, {}).table().toText();
    return reply;
}

TrainingWatcher watcherFor(Terminal& terminal) {
    Terminal::waitWhenInterrupted();
    return {terminal.progress(), [&terminal](const RunSummary& summary, std::optional<double> loss) {
                if (!loss) return;
                terminal.showBar(
                    summary.fraction,
                    fmt::format("epoch {:.1f}, loss {:.3f}, {} tokens/s, {} left", summary.epoch, *loss,
                                withCommas(std::llround(summary.tokensPerSecond)), formatSeconds(summary.secondsLeft)));
            }};
}

Reply trainAll(Invocation& invocation, const std::vector<RunRequest>& requests) {
    Workspace& workspace = invocation.workspace();
    const bool later = invocation.options.flag("queue");
    // Without --queue, the runs are added as stopped, so that an open window does not start them too.
    const std::vector<Run> runs =
        addRuns(workspace, requests, later ? Status::Queued : Status::Stopped, invocation.terminal.progress());
    auto next = runs.begin();
    if (!later)
        return trainInTurn(
            invocation, [&] { return next != runs.end() ? std::optional(*next++) : std::nullopt; }, false);
    Reply reply{Json::array(), runsTable(runs).toText()};
    for (const Run& run : runs) reply.json.push_back(runJson(workspace, run));
    return reply;
}

std::vector<Command> trainingCommands() {
    return {
        {.name = "models", .help = "List the models that can be trained.", .run = listModels},
        forEachModel(
            {.name = "train",
             .help = "Train a model and keep the run. See train MODEL --help for its settings.",
             .options =
                 startOptions() +
                 Declaration{
                     textOption("bundle", "Train in a temporary workspace, and keep only this bundle of the run."),
                     textOption("inputs", "With --bundle: a bundle of the runs and corpora that it needs."),
                     textOption("author", "With --bundle: the name to put on it.")}},
            trainOne),
        forEachModel(
            {.name = "sweep",
             .help = "Train a run for every combination of some settings.",
             .options =
                 Declaration{textOption("vary", "A setting and its values, as in order=2,3,4. Give it again for more."),
                             {.name = "print",
                              .initial = "",
                              .help = "Train nothing, but print jobs: a command on each line, or a script for sbatch.",
                              .choices = {"commands", "slurm"}},
                             textOption("bundles", "With --print: the folder into which each job writes its bundle.")} +
                 requestOptions(),
             .requiredOptions = {"vary"}},
            sweep),
        duplicateCommand(),
        {.name = "resume",
         .help = "Resume training a run from its last snapshot.",
         .arguments = {runArgument()},
         .options = {switchOption("queue", "Put it back in the queue instead of training it now."),
                     switchOption("if-queued", "Do nothing unless the run is waiting in the queue.")},
         .run = resume},
    };
}

}  // namespace lexiscope::cli
