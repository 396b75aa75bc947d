#include "app/cli/command.h"
#include "core/queries/words/analogy_count.h"
#include "core/runs/starter_writer.h"
#include "core/store/starters.h"

namespace lexiscope::cli {
namespace {

Reply listAllStarters(Invocation& /*invocation*/) {
    Reply reply{Json::array(), {}};
    for (const Starter& starter : listStarters()) {
        const Run& run = starter.run();
        reply.json.push_back(
            {{"source", run.id}, {"model", run.model}, {"about", run.note}, {"bytes", starter.bytes()}});
        reply.text += fmt::format("{} ({}, {})\n  {}\n", run.id, run.model, formatBytes(starter.bytes()), run.note);
    }
    if (reply.text.empty()) reply.text = fmt::format("{} holds no starter models.\n", starterFolder().string());
    return reply;
}

Reply makeStarter(Invocation& invocation) {
    const Settings& options = invocation.options;
    StarterRequest request{.name = invocation.arguments.at("NAME"),
                           .run = invocation.storedRun(),
                           .bits = std::stoul(options.text("bits")),
                           .snapshotWords = options.count("snapshot-words")};
    for (const std::string& run : invocation.lists["with"]) request.companions.push_back(invocation.questioned(run));
    for (const std::string& run : invocation.lists["scores-only"])
        request.scoresOnly.insert(invocation.questioned(run).id);
    for (const std::string& epoch : invocation.lists["epoch"]) request.epochs.push_back(epochOption().parse(epoch));
    std::ranges::sort(request.epochs);
    if (const Words& sources = invocation.lists["analogies"]; !sources.empty()) {
        request.measure = [&](const Model& model, double epoch) {
            return starterAnalogyResults(model, epoch, sources, invocation.terminal.progress());
        };
    }
    const Starter starter = writeStarter(invocation.workspace(), request, options.text("out"));
    return {{{"source", starter.run().id}, {"bytes", starter.bytes()}},
            fmt::format("{} takes {}.\n", starter.run().id, formatBytes(starter.bytes()))};
}

}  // namespace

std::vector<Command> starterCommands() {
    Setting epoch = epochOption();
    epoch.help = "An earlier snapshot of word vectors to include. Give it again for more.";
    return {
        {.name = "starters", .help = "List the trained models that come with Lexiscope.", .run = listAllStarters},
        {.name = "make-starter",
         .help = "Write a finished run as a starter model, into a folder for $LEXISCOPE_STARTERS.",
         .arguments = {{"NAME", "vectors, gpt, bert or elmo."}, runArgument()},
         .options =
             {textOption("out", "The folder of starter models."),
              choiceOption("bits", {"8", "16"}, "The bits in which each weight is stored."),
              textOption("with", "A probe on the run, or a baseline with its vocabulary. Give it again for more."),
              textOption("scores-only", "One of those runs whose weights are left out. Give it again for more."),
              textOption("analogies", "Questions on which to score the stored weights. Give it again for more."), epoch,
              countOption("snapshot-words", 10000, "Earlier snapshots keep this many of the most frequent words.", 2)},
         .requiredOptions = {"out"},
         .run = makeStarter}};
}

}  // namespace lexiscope::cli
