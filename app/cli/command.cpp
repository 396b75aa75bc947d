#include "app/cli/command.h"

#include "core/formats/running_text.h"
#include "core/runs/models.h"
#include "core/runs/run_report.h"

namespace lexiscope::cli {

Run Invocation::questioned(const std::string& reference) {
    Run found = findRun(workspace(), reference);
    if (!given.contains("epoch") && !unfinishedNote(found).empty() && warnedOf_.insert(found.id).second)
        terminal.warn({unfinishedNote(found)});
    return found;
}

SourceReading chosenReading(const Invocation& invocation) {
    return {invocation.options.text("encoding"), invocation.givenAmong(runningTextDeclaration())};
}

std::vector<Command> allCommands() {
    std::vector<Command> commands;
    for (const auto group : {trainingCommands, runCommands, wordCommands, insideCommands, spaceCommands,
                             languageCommands, decodingCommands, costCommands, attentionCommands, pictureCommands,
                             taskCommands, tuningCommands, layerCommands, textCommands, viewCommands, lessonCommands,
                             bundleCommands, workspaceCommands, shellCommands}) {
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

Argument runArgument() {
    return {"RUN", "A run's name or id, or the start of either."};
}

Setting textOption(std::string name, std::string help) {
    return {.name = std::move(name), .initial = "", .help = std::move(help)};
}

Setting switchOption(std::string name, std::string help) {
    return {.name = std::move(name), .initial = false, .help = std::move(help)};
}

Setting countOption() {
    return {.name = "k", .initial = 10, .help = "How many answers to give.", .min = 1};
}

Setting epochOption() {
    return {.name = "epoch",
            .initial = -1.0,
            .help = "Use the snapshot of this epoch; -1 is the best, or else the newest.",
            .min = -1};
}

std::shared_ptr<const WordVectors> vectorsOf(Invocation& invocation, const Run& run) {
    return requireCapability<WordVectors>(modelOf(invocation, run), run);
}

std::shared_ptr<const Model> modelOf(Invocation& invocation, const Run& run) {
    Workspace& workspace = invocation.workspace();
    const double epoch = invocation.options.real("epoch");
    return loadModel(workspace.file(weightsAt(workspace, run, epoch >= 0 ? std::optional(epoch) : std::nullopt)), run);
}

Json rowsOf(const Vector& values, size_t width) {
    Json rows = Json::array();
    for (size_t first = 0; first < values.size(); first += width)
        rows.push_back(Vector(&values[first], &values[first] + width));
    return rows;
}

Reply runReply(Invocation& invocation, const Run& run) {
    return {runJson(invocation.workspace(), run), runDetails(invocation.workspace(), run).toText()};
}

}  // namespace lexiscope::cli
