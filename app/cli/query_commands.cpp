// Makes a command of each query in the catalogue.

#include "app/cli/command.h"
#include "core/queries/catalogue.h"
#include "core/queries/layers/layers.h"
#include "core/queries/tasks/tuning.h"
#include "core/store/starters.h"

namespace lexiscope::cli {
namespace {

Reply ask(const CatalogueEntry& query, Invocation& invocation) {
    const Signature& signature = query.signature;
    Request request;
    for (const Argument& argument : signature.arguments) {
        for (const std::string& word : invocation.lists.at(argument.name)) {
            if (!argument.namesRuns()) request.arguments.push_back(word);
            // A comparison gives its own warning about unfinished runs.
            if (argument.namesRuns())
                request.runs.push_back(signature.name == "compare" ? findRun(invocation.workspace(), word)
                                                                   : invocation.questioned(word));
        }
    }
    for (const auto& option : invocation.given.items()) request.given[option.key()] = invocation.lists.at(option.key());
    ModelCache cache(std::filesystem::weakly_canonical(invocation.workspaceFolder));
    Report report = query.report(cache, std::move(request), invocation.wantsJson, invocation.terminal.progress());
    invocation.terminal.warn(report.warnings);
    for (const std::string& remark : report.remarks) invocation.terminal.say(remark);
    return {std::move(report.json), std::move(report.text), Exit::Done, report.compact ? -1 : 2};
}

/// Lets a query's command first train the runs that it reports on.
void addTraining(Command& command, const Declaration& options, std::vector<RunRequest> (*wanted)(Invocation&)) {
    command.options =
        command.options + options + Declaration{switchOption("queue", "Only add those runs to the queue.")};
    command.run = [wanted, report = command.run](Invocation& invocation) {
        const std::vector<RunRequest> requests = wanted(invocation);
        if (requests.empty()) return report(invocation);
        Reply trained = trainAll(invocation, requests);
        if (invocation.options.flag("queue")) return trained;
        Reply reply = report(invocation);
        reply.exit = trained.exit;
        return reply;
    };
}

std::vector<RunRequest> probesWanted(Invocation& invocation) {
    if (!invocation.options.flag("probe")) return {};
    return builtinProbes(frozenBaseOf(invocation.run(), listRunsAndStarters(invocation.workspace())));
}

std::vector<RunRequest> tuningsWanted(Invocation& invocation) {
    const Settings& options = invocation.options;
    std::vector<RunRequest> requests;
    if (options.flag("compare"))
        requests =
            pretrainingStudy(invocation.workspace(), invocation.run(), options.text("counts"), options.count("seeds"));
    if (options.flag("methods")) requests.push_back(oppositeMethods(invocation.run()));
    return requests;
}

}  // namespace

std::vector<Command> queryCommands() {
    std::vector<Command> commands;
    for (const CatalogueEntry& query : queryCatalogue()) {
        const Signature& signature = query.signature;
        commands.push_back(
            {signature.name, signature.help, signature.arguments, signature.options + signature.display});
        commands.back().run = std::bind_front(ask, std::cref(query));
    }
    addTraining(*std::ranges::find(commands, "layers", &Command::name),
                {switchOption("probe", "First train probes on the three built-in tasks, with three seeds each.")},
                probesWanted);
    addTraining(
        *std::ranges::find(commands, "tuning", &Command::name),
        {switchOption("compare",
                      "First train the run's task from scratch, with the base frozen, and with it fine-tuned."),
         textOption("counts", "The numbers of labelled examples for --compare; 0 is all of them.", usualLabelCounts),
         seedsOption(),
         switchOption("methods",
                      "First train the run again without ULMFiT's discriminative learning rates, slanted "
                      "triangular schedule and gradual unfreezing, or with them if it lacks any.")},
        tuningsWanted);
    return commands;
}

}  // namespace lexiscope::cli
