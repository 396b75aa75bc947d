#include <cmath>

#include "app/cli/command.h"
#include "core/base/text_reader.h"
#include "core/formats/task_file.h"
#include "core/jobs/models.h"
#include "core/jobs/run_tasks.h"
#include "core/jobs/sources.h"
#include "core/jobs/task_summary.h"

namespace lexiscope::cli {
namespace {

Setting beamOption() {
    return {.name = "beam",
            .initial = 0,
            .help = "Translations that the search keeps open; 0 is the run's own number.",
            .max = 100};
}

Reply describeTask(Invocation& invocation) {
    const Settings& options = invocation.options;
    const TaskFile file(readSource(invocation.workspaceFolder, invocation.arguments.at("SRC"), options.text("encoding"),
                                   invocation.terminal.progress()),
                        invocation.given, options.flag("translations"));
    const Table preview = file.preview(options.count("rows"));
    try {
        const TaskSummary summary(file);
        invocation.terminal.warn(summary.warnings);
        Reply reply{summary.json(), fmt::format("{}\n{}\n{}", preview.toText(), summary.describe(),
                                                summary.labels.empty() ? "" : summary.labelTable().toText())};
        reply.json["preview"] = preview.toJson();
        return reply;
    } catch (const Error&) {
        invocation.terminal.say(preview.toText());  // it shows which columns there are to choose from
        throw;
    }
}

Reply labelText(Invocation& invocation) {
    const Run run = invocation.run();
    const TypedLabels labels(*requireCapability<Labeller>(modelOf(invocation, run), run), invocation.lists.at("TEXT"));
    return {labels.json(), labels.table().toText()};
}

Reply translateText(Invocation& invocation) {
    const Run run = invocation.run();
    const auto model = requireCapability<Translator>(modelOf(invocation, run), run);
    const Words& texts = invocation.lists.at("TEXT");
    for (const std::string& text : texts) {
        const size_t count = tokensOf(text, model->textSettings()).size();
        if (count == 0) throw Error("A text has no words to translate.");
        if (count > Translator::longestText)
            throw Error("A text has {} tokens, and at most {} are translated at once. Give it sentence by sentence.",
                        count, Translator::longestText);
    }
    Reply reply{{{"results", Json::array()}}};
    for (const auto& [words, logProbability] :
         model->translate(texts, invocation.options.count("beam"), invocation.terminal.progress())) {
        reply.json["results"].push_back(
            {{"text", join(words, " ")}, {"tokens", words}, {"log10", logProbability / std::log(10)}});
        reply.text += join(words, " ") + '\n';
    }
    return reply;
}

}  // namespace

Declaration taskEvaluationOptions() {
    return Declaration{
               textOption("task", "Labelled examples or sentence pairs on which to score a model of a task."),
               textOption("target", "For a translator, the line-aligned translations of --corpus."), beamOption(),
               textOption("layer-weights", "Mix the base's layers in these proportions instead, as in 1,0,2.")} +
           taskFileDeclaration();
}

Reply evaluateOnExamples(Invocation& invocation) {
    const Settings& options = invocation.options;
    TaskRequest request{options.text(invocation.given.contains("task") ? "task" : "corpus"), options.text("target"),
                        invocation.givenAmong(taskFileDeclaration() + Declaration{encodingSetting()}),
                        options.count("beam")};
    const std::string weights = options.text("layer-weights");
    for (const std::string_view each : weights.empty() ? std::vector<std::string_view>() : split(weights, ',')) {
        const auto weight = parseNumber<double>(trimmed(each));
        if (!weight)
            throw UsageError("--layer-weights takes numbers with commas between them, and {} is not one.",
                             inQuotes(each));
        request.layerWeights.push_back(*weight);
    }
    const Run run = invocation.run();
    Warnings warnings;
    const TaskScore score = evaluateOnTask(invocation.workspace(), run, modelOf(invocation, run), request, warnings,
                                           invocation.terminal.progress());
    invocation.terminal.warn(warnings);
    Reply reply{score.json(), score.table().toText()};
    reply.json["warnings"] = warnings;
    return reply;
}

std::vector<Command> taskCommands() {
    return {{.name = "task",
             .help = "Show how a file of labelled data is read.",
             .arguments = {{"SRC", "A file, a folder, builtin:NAME or corpus:NAME."}},
             .options = taskFileDeclaration() +
                        Declaration{encodingSetting(),
                                    switchOption("translations", "Read it as sentence pairs for a translator."),
                                    {.name = "rows", .initial = 8, .help = "How many rows to show."}},
             .run = describeTask},
            {.name = "label",
             .help = "Give a probe's or a tagger's labels for a text.",
             .arguments = {runArgument(), {"TEXT", "The text, or the two of a pair.", true, true}},
             .options = {epochOption()},
             .run = labelText},
            {.name = "translate",
             .help = "Translate sentences.",
             .arguments = {runArgument(), {"TEXT", "A sentence.", true, true}},
             .options = {beamOption(), epochOption()},
             .run = translateText}};
}

}  // namespace lexiscope::cli
