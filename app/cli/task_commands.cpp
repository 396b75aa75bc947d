#include <cmath>

#include "app/cli/command.h"
#include "core/base/text_reader.h"
#include "core/formats/task_file.h"
#include "core/queries/tasks/bulk_labels.h"
#include "core/queries/tasks/evaluate_task.h"
#include "core/queries/tasks/task_summary.h"
#include "core/queries/tasks/typed_labels.h"
#include "core/runs/models.h"
#include "core/runs/sources.h"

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
    const TaskFile file(readTaskSource(invocation.workspaceFolder, invocation.arguments.at("SRC"),
                                       options.text("encoding"), invocation.terminal.progress()),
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

Reply labelFile(Invocation& invocation, const Run& run, const Labeller& model) {
    const Settings& options = invocation.options;
    const Progress progress = invocation.terminal.progress();
    const Corpus corpus =
        readTaskSource(invocation.workspaceFolder, options.text("file"), options.text("encoding"), progress);
    const Path out = options.text("out");
    requireTruthfulName(out);
    if (exists(out) && exists(Path(corpus.source)) && equivalent(out, corpus.source))
        throw UsageError("--out would overwrite the file that is being labelled. Give it another name.");
    const BulkLabels labelled(run, model, corpus, invocation.givenAmong(taskFileDeclaration()), progress);
    invocation.terminal.warn(labelled.warnings);
    if (out.empty())
        return {{{"results", labelled.table.toJson()}, {"warnings", labelled.warnings}}, labelled.table.toCsv()};
    writeFile(out, labelled.table.toCsv());
    return {{{"path", out.string()}, {"warnings", labelled.warnings}}, out.string() + '\n'};
}

Reply labelText(Invocation& invocation) {
    const Words& texts = invocation.lists.at("TEXT");
    if (texts.empty() != invocation.given.contains("file")) throw UsageError("Give a text to label, or else --file.");
    const Run run = invocation.run();
    const auto model = requireCapability<Labeller>(modelOf(invocation, run), run);
    if (texts.empty()) return labelFile(invocation, run, *model);
    const TypedLabels labels(*model, texts);
    if (!labels.notice.empty()) invocation.terminal.warn({labels.notice});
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
             .help = "Give a task model's answer for a text, or for each row of a file.",
             .arguments = {runArgument(),
                           {"TEXT", "The text; or a pair, a question and its passage, or a text and its choices.",
                            false, true}},
             .options = Declaration{epochOption(),
                                    textOption("file", "A table of texts, or plain text with one on each line."),
                                    textOption("out", "Write that file's rows and their labels here, as CSV."),
                                    encodingSetting()} +
                        taskFileDeclaration(),
             .run = labelText},
            {.name = "translate",
             .help = "Translate sentences.",
             .arguments = {runArgument(), {"TEXT", "A sentence.", true, true}},
             .options = {beamOption(), epochOption()},
             .run = translateText}};
}

}  // namespace lexiscope::cli
