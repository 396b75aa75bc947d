#include <thread>

#include "app/cli/command.h"
#include "core/bundles/bundle.h"
#include "core/download/hub.h"
#include "core/runs/exchange.h"
#include "core/runs/footprints.h"
#include "core/runs/run_report.h"
#include "core/store/metrics.h"
#include "core/store/queue.h"
#include "core/store/run_groups.h"
#include "core/store/starters.h"

namespace lexiscope::cli {
namespace {

Reply listAll(Invocation& invocation) {
    std::vector<Run> runs = listRuns(invocation.workspace());
    const bool none = runs.empty();
    const RunFlags flags = RunFlags::of(invocation.workspace());
    std::erase_if(runs, [&](const Run& run) {
        return !matchesSearch(run, invocation.options.text("search")) ||
               (invocation.options.flag("pinned") && !flags.pinned.contains(run.id));
    });
    Reply reply{Json::array(), none ? "No runs yet. Try: lexiscope-cli train skipgram --corpus builtin:dictionary\n"
                                    : runsTable(runs).toText()};
    for (const Run& run : runs) {
        reply.json.emplace_back(runJson(invocation.workspace(), run))
            .update({{"pinned", flags.pinned.contains(run.id)}, {"hidden", flags.hidden.contains(run.id)}});
    }
    return reply;
}

/// Returns a command that sets or clears one of a run's flags.
auto flagging(RunFlags::Flag flag) {
    return [flag](Invocation& invocation) {
        const Run run = invocation.storedRun();
        RunFlags::set(invocation.workspace(), run.id, flag, !invocation.options.flag("undo"));
        return runReply(invocation, run);
    };
}

Reply show(Invocation& invocation) {
    const Run run = invocation.storedRun();
    invocation.terminal.warn(run.warnings);
    return runReply(invocation, run);
}

Reply curves(Invocation& invocation) {
    const Curves all = loadMetrics(invocation.workspace(), invocation.storedRun().id);
    const Table table = metricsTable(all);
    Reply reply{Json::object(), invocation.options.flag("csv") ? table.toCsv() : table.toText()};
    for (const auto& [name, curve] : all) {
        for (const auto& [position, value] : curve) {
            reply.json[name].push_back(
                {{"step", position.step}, {"epoch", position.epoch}, {"seconds", position.seconds}, {"value", value}});
        }
    }
    return reply;
}

Reply stop(Invocation& invocation) {
    Run run = invocation.storedRun();
    const Queue queue(invocation.workspace(), listRuns(invocation.workspace()));
    if (!run.isActive() &&
        std::ranges::none_of(queue.paused, [&](const Queue::Entry& entry) { return entry.run.id == run.id; }))
        throw Error("{} is {}, so there is nothing to stop.", inQuotes(run.name), statusName(run.status));
    requestStop(invocation.workspace(), run.id);
    while ((run = findRun(invocation.workspace(), run.id)).status == Status::Running) {
        invocation.terminal.progress().step("Waiting for a snapshot", run.summary.fraction);
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
    return runReply(invocation, run);
}

/// Returns a command that stores one of its arguments with the run.
auto edit(void (*store)(Workspace&, const std::string&, const std::string&), const char* argument) {
    return [=](Invocation& invocation) {
        const std::string id = invocation.storedRun().id;
        store(invocation.workspace(), id, invocation.arguments.at(argument));
        return runReply(invocation, findRun(invocation.workspace(), id));
    };
}

Reply deleteConfirmed(Invocation& invocation) {
    const Run run = invocation.storedRun();
    refuseToChangeStarter(run.id);
    const std::string which = fmt::format("{} ({})", inQuotes(run.name), shortId(run));
    if (!invocation.options.flag("yes") && !invocation.terminal.confirm("Delete " + which + " for good?")) {
        throw Error("{} was not deleted. Confirm with --yes.", which);
    }
    deleteRun(invocation.workspace(), run.id);
    return {{{"deleted", run.id}}, "Deleted " + which + ".\n"};
}

/// Says what an import would take, and whether that fits.
Reply sizeImport(Invocation& invocation) {
    const std::string& source = invocation.arguments.at("PATH");
    const auto footprint = importFootprint(invocation.workspaceFolder, source, invocation.terminal.progress());
    if (!footprint)
        throw UsageError("--dry-run is for a transformer's folder or hf:OWNER/NAME, and {} is neither.", source);
    const Capacity available = footprint->capacity();
    return {{{"memory_bytes", footprint->memory},
             {"download_bytes", footprint->download},
             {"disk_bytes", footprint->disk},
             {"available_memory_bytes", available.memory},
             {"fits", footprint->fits(available)}},
            footprint->describe(available) + '\n'};
}

/// Says what a transformer takes before any of its weights are fetched or read, or refuses it.
void announceSize(Invocation& invocation, const std::string& source) {
    const auto footprint = importFootprint(invocation.workspaceFolder, source, invocation.terminal.progress());
    if (!footprint) return;
    const Capacity available = footprint->capacity();
    footprint->require(available);
    invocation.terminal.say(footprint->describe(available));
}

Reply importFile(Invocation& invocation) {
    if (invocation.options.flag("dry-run")) return sizeImport(invocation);
    if (const std::vector<Path> bundles = bundlesAt(invocation.arguments.at("PATH")); !bundles.empty())
        return importBundles(invocation, bundles);
    announceSize(invocation, invocation.arguments.at("PATH"));
    const Run run = importRun(invocation.workspace(), invocation.arguments.at("PATH"), invocation.options.text("name"),
                              invocation.givenAmong(importDeclaration()), invocation.terminal.progress());
    invocation.terminal.warn(run.warnings);
    return runReply(invocation, run);
}

Reply fetchWeights(Invocation& invocation) {
    std::string source = invocation.arguments.at("SOURCE");
    if (!source.starts_with(hubPrefix)) {
        const Run run = findRun(invocation.workspace(), source);
        if (run.settings.value("repository", "").empty())
            throw Error("{} was not downloaded from a hub.", inQuotes(run.name));
        source =
            fmt::format("{}{}@{}", hubPrefix, run.settings.value("repository", ""), run.settings.value("revision", ""));
    }
    announceSize(invocation, source);
    const auto [repository, commit] = downloadFromHub(source, invocation.terminal.progress());
    return {{{"repository", repository}, {"revision", commit}},
            fmt::format("{} at {} is in the cache.\n", repository, commit.substr(0, 7))};
}

Reply exportFile(Invocation& invocation) {
    if (invocation.options.text("format") == "bundle") return exportBundle(invocation);
    if (const Json misplaced = invocation.givenAmong(bundleDeclaration()); !misplaced.empty())
        throw UsageError("--{} is for --format bundle.", misplaced.begin().key());
    const std::string path = invocation.options.text("out");
    const double epoch = invocation.options.real("epoch");
    const Warnings warnings = exportModel(invocation.workspace(), invocation.run(), invocation.options.text("format"),
                                          path, invocation.terminal.progress(), invocation.options.flag("replace"),
                                          epoch >= 0 ? std::optional(epoch) : std::nullopt);
    invocation.terminal.warn(warnings);
    return {{{"path", path}, {"warnings", warnings}}, path + '\n'};
}

}  // namespace

std::vector<Command> runCommands() {
    std::vector<std::string> formats = exportFormats();
    formats.emplace_back("bundle");
    return {
        {.name = "runs",
         .help = "List the runs, newest first.",
         .options = {textOption("search", "List only the runs whose name, model, note or author has these words."),
                     switchOption("pinned", "List only the pinned runs.")},
         .run = listAll},
        {.name = "pin",
         .help = "Keep a run at the top of the window's list.",
         .arguments = {runArgument()},
         .options = {switchOption("undo", "Unpin it.")},
         .run = flagging(RunFlags::Flag::Pinned)},
        {.name = "hide",
         .help = "Fold a run away in the window's list. Nothing is deleted.",
         .arguments = {runArgument()},
         .options = {switchOption("undo", "Show it again.")},
         .run = flagging(RunFlags::Flag::Hidden)},
        {.name = "show", .help = "Print one run.", .arguments = {runArgument()}, .run = show},
        {.name = "curves",
         .help = "Print a run's loss curves.",
         .arguments = {runArgument()},
         .options = {switchOption("csv", "Print CSV instead of a table.")},
         .run = curves},
        {.name = "stop",
         .help = "Stop a run at a snapshot, or take it off the queue.",
         .arguments = {runArgument()},
         .run = stop},
        {.name = "rename",
         .help = "Give a run another name.",
         .arguments = {runArgument(), {"NAME", "The new name."}},
         .run = edit(renameRun, "NAME")},
        {.name = "note",
         .help = "Replace a run's note.",
         .arguments = {runArgument(), {"TEXT", "The note."}},
         .run = edit(setNote, "TEXT")},
        {.name = "delete",
         .help = "Delete a run and its snapshots.",
         .arguments = {runArgument()},
         .options = {switchOption("yes", "Do not ask first.")},
         .run = deleteConfirmed},
        {.name = "import",
         .help = "Import word vectors, an ARPA language model or a transformer as a run, or what a bundle holds.",
         .arguments = {{"PATH",
                        "A file, compressed or not; a checkpoint's or Projector's folder; a folder of bundles; or "
                        "hf:OWNER/NAME."}},
         .options =
             Declaration{textOption("name", "A label for the run."),
                         switchOption("dry-run", "Only say how much memory and disk space a transformer needs.")} +
             importDeclaration(),
         .run = importFile},
        {.name = "fetch",
         .help = "Bring the downloaded weights of an imported run back into the Hugging Face cache.",
         .arguments = {{"SOURCE", "The run, or hf:OWNER/NAME@REVISION."}},
         .run = fetchWeights},
        {.name = "checkpoints",
         .help = "List published transformers that can be imported by name.",
         .run =
             [](Invocation&) {
                 return Reply{knownCheckpoints().toJson(), knownCheckpoints().toText()};
             }},
        {.name = "export",
         .help = "Write a run's vectors, n-grams or transformer for another tool, or the whole run as a bundle.",
         .arguments = {runArgument()},
         .options =
             Declaration{
                 choiceOption("format", formats, "The format to write."),
                 textOption("out",
                            "The file to write, compressed if it ends in .gz, .bz2, .xz or .zst; for projector and "
                            "huggingface, a folder."),
                 switchOption("replace", "For huggingface: replace another model that the folder holds."),
                 epochOption()} +
             bundleDeclaration(),
         .requiredOptions = {"format", "out"},
         .run = exportFile},
    };
}

}  // namespace lexiscope::cli
