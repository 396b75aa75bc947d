#include "core/queries/tasks/mistakes.h"

#include "core/base/text_reader.h"
#include "core/formats/task_file.h"
#include "core/queries/tasks/evaluate_task.h"

namespace lexiscope {
namespace {

Diagnosis diagnose(QueryContext& context, Warnings& warnings) {
    auto model = context.model<Labeller>();
    if (context.has("layer-weights")) model = model->remixed(chosenLayerWeights(context.options));
    const TaskRequest request{.source = context.options.text("task"),
                              .settings = context.givenAmong(taskFileDeclaration() + Declaration{encodingSetting()})};
    const auto task = request.source.empty()
                          ? context.cache.validationTask(context.run(), context.progress)
                          : std::make_shared<const Dataset>(
                                readTaskFor(context.workspace(), context.run(), *model, request, context.progress));
    if (!request.source.empty()) warnings = task->warnings;  // The run already has its validation set's warnings.
    return {task, *model, context.progress};
}

}  // namespace

Setting layerWeightsOption() {
    return textOption(
        "layer-weights",
        "Use these scalar mix weights for the base model's layers instead of the learned ones, as in 1,0,2.");
}

std::vector<double> chosenLayerWeights(const Settings& options) {
    const std::string typed = options.text("layer-weights");
    std::vector<double> weights;
    for (const std::string_view each : typed.empty() ? std::vector<std::string_view>() : split(typed, ',')) {
        const auto weight = parseNumber<double>(trimmed(each));
        if (!weight)
            throw UsageError("--layer-weights takes numbers with commas between them, and {} is not one.",
                             inQuotes(each));
        weights.push_back(*weight);
    }
    return weights;
}

Signature Mistakes::signature() {
    return {
        "mistakes",
        "Show a task model's confusion matrix, scores by class and worst mistakes.",
        {Labeller::capability},
        {runArgument()},
        Declaration{textOption("task", "The examples. Without this option, they are the run's validation examples."),
                    layerWeightsOption(), epochOption(), encodingSetting()} +
            taskFileDeclaration(),
        {textOption("true", "With --guessed, list the examples of this true class instead."),
         textOption("guessed", "The class that the model predicted for them."), topKOption()}};
}

Mistakes::Mistakes(QueryContext& context) : diagnosis(diagnose(context, warnings)) {
    if (diagnosis.score.cut > 0) warnings.push_back(cutNotice(diagnosis.score.cut));
}

Report Mistakes::report(QueryContext& context) const {
    if (context.has("true") != context.has("guessed")) throw UsageError("A cell needs both --true and --guessed.");
    std::optional<Diagnosis::ConfusionCell> cell;
    if (context.has("true")) cell = {context.options.text("true"), context.options.text("guessed")};
    for (const std::string& name : cell ? Words{cell->first, cell->second} : Words()) {
        if (!diagnosis.classes().find(name))
            throw Error("{} is neither a true nor a predicted class in {}.", inQuotes(name), diagnosis.taskName());
    }
    Report out{diagnosis.score.json(), diagnosis.score.table().toText(), warnings};
    out.json.update({{"classes", diagnosis.classTable().toJson()}, {"confusion", Json::array()}});
    const size_t classes = diagnosis.classes().size();
    for (size_t i = 0; i < classes * classes; ++i)
        out.json["confusion"][i / classes].push_back(diagnosis.count(i / classes, i % classes));
    if (classes > 0 && classes <= 20) out.text += '\n' + diagnosis.confusionTable().toText();
    if (classes > 0) out.text += '\n' + diagnosis.classTable().toText();
    out.add("results", diagnosis.exampleTable(cell, context.options.count("k")));
    return out;
}

}  // namespace lexiscope
