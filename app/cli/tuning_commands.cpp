#include "app/cli/command.h"
#include "core/base/text_reader.h"
#include "core/eval/mistakes.h"
#include "core/formats/task_file.h"
#include "core/queries/tasks/evaluate_task.h"
#include "core/queries/tasks/tuning_report.h"
#include "core/runs/model_cache.h"

namespace lexiscope::cli {
namespace {

Reply showMistakes(Invocation& invocation) {
    const Settings& options = invocation.options;
    if (invocation.given.contains("true") != invocation.given.contains("guessed"))
        throw UsageError("A cell needs both --true and --guessed.");
    const Run run = invocation.run();
    const auto model = requireCapability<Labeller>(modelOf(invocation, run), run);
    const Progress progress = invocation.terminal.progress();
    const TaskRequest request{
        .source = options.text("task"),
        .settings = invocation.givenAmong(taskFileDeclaration() + Declaration{encodingSetting()})};
    const auto task =
        request.source.empty()
            ? ModelCache(invocation.workspace().folder()).validationTask(run, progress)
            : std::make_shared<const Dataset>(readTaskFor(invocation.workspace(), run, *model, request, progress));
    invocation.terminal.warn(task->warnings);
    const Diagnosis diagnosis(task, *model, progress);
    if (diagnosis.score.cut > 0) invocation.terminal.warn({cutNotice(diagnosis.score.cut)});
    std::optional<Diagnosis::Cause> cell;
    if (invocation.given.contains("true")) cell = {options.text("true"), options.text("guessed")};
    for (const std::string& name : cell ? Words{cell->first, cell->second} : Words()) {
        if (!diagnosis.classes().find(name))
            throw Error("{} is neither true nor guessed in {}.", inQuotes(name), task->name);
    }
    const Table examples = diagnosis.exampleTable(cell, options.count("k"));
    Reply reply{diagnosis.score.json(), diagnosis.score.table().toText()};
    reply.json.update(
        {{"classes", diagnosis.classTable().toJson()}, {"confusion", Json::array()}, {"results", examples.toJson()}});
    const size_t classes = diagnosis.classes().size();
    for (size_t i = 0; i < classes * classes; ++i)
        reply.json["confusion"][i / classes].push_back(diagnosis.count(i / classes, i % classes));
    if (classes > 0 && classes <= 20) reply.text += '\n' + diagnosis.confusionTable().toText();
    if (classes > 0) reply.text += '\n' + diagnosis.classTable().toText();
    reply.text += '\n' + examples.toText();
    return reply;
}

Reply reportTuning(Invocation& invocation) {
    const Settings& options = invocation.options;
    Workspace& workspace = invocation.workspace();
    const Run run = invocation.run();
    std::vector<RunRequest> requests;
    if (options.flag("compare"))
        requests = pretrainingStudy(workspace, run, options.text("counts"), options.count("seeds"));
    if (options.flag("methods")) requests.push_back(oppositeMethods(run));
    Reply trained = requests.empty() ? Reply() : trainAll(invocation, requests);
    if (!requests.empty() && options.flag("queue")) return trained;
    const TuningReport report(workspace, run, listRuns(workspace));
    Reply reply{report.json(), join(report.chain, " → ") + '\n', trained.exit};
    if (!report.rows.empty())
        reply.text +=
            fmt::format("\n{} on the {} examples, ± half the range of seeds\n{}{}\n", scoreTitle(report.metric),
                        report.role == "test" ? "test" : "validation", report.table().toText(), report.finding());
    if (!report.forgetting.empty()) reply.text += "\nThe base's own text\n" + report.forgettingTable().toText();
    return reply;
}

}  // namespace

std::vector<Command> tuningCommands() {
    return {
        {.name = "mistakes",
         .help = "Show a task model's confusion matrix, scores by class and worst mistakes.",
         .arguments = {runArgument()},
         .options = Declaration{textOption("task", "The examples. Left out, they are those on which it was validated."),
                                textOption("true", "With --guessed, list the examples in that cell instead."),
                                textOption("guessed", "The class that the model gave them."), countOption(),
                                epochOption(), encodingSetting()} +
                    taskFileDeclaration(),
         .run = showMistakes},
        {.name = "tuning",
         .help = "Show what pretraining bought a tuned run, what it forgot, and the runs that it stands on.",
         .arguments = {runArgument()},
         .options = {switchOption("compare", "First train its task from scratch, frozen and fine-tuned."),
                     {.name = "counts", .initial = usualLabelCounts, .help = "With these numbers of labels; 0 is all."},
                     seedsOption(),
                     switchOption("methods", "First train it again without ULMFiT's three methods, or else with them."),
                     switchOption("queue", "Only add those runs to the queue.")},
         .run = reportTuning}};
}

}  // namespace lexiscope::cli
