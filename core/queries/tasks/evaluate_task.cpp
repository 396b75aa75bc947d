#include "core/queries/tasks/evaluate_task.h"

#include "core/formats/task_file.h"
#include "core/runs/models.h"
#include "core/runs/run_tasks.h"
#include "core/runs/sources.h"
#include "core/store/metrics.h"

namespace lexiscope {
namespace {

Corpus requestedText(Workspace& workspace, const TaskRequest& request, const std::string& source,
                     const Progress& progress) {
    return readTaskSource(workspace.folder(), source, request.settings.value("encoding", "utf-8"), progress);
}

Dataset examplesIn(const Corpus& corpus, const Run& run, const Json& given, bool translations) {
    TaskFile file(corpus, columnsFor(run, given), translations);
    if (!given.contains("label-column") && !given.contains("text-column")) file.forgiveMissingColumns();
    return file.task();
}

Dataset admitted(Workspace& workspace, const Run& run, const LabelSet& labels, Dataset task, const Progress& progress) {
    labels.rename(task);
    std::ranges::move(labels.admit(task), std::back_inserter(task.warnings));
    if (!learnsTask(run)) return task;
    try {
        std::ranges::move(task.repeatsOf(*loadTasks(workspace, run, progress).at("train")),
                          std::back_inserter(task.warnings));
    } catch (const Cancelled&) {
        throw;
    } catch (const Error& error) {
        task.warnings.push_back(
            fmt::format("These examples could not be checked against those of training. {}", error.what()));
    }
    return task;
}

}  // namespace

Json columnsFor(const Run& run, const Json& given) {
    Json all = declaredAmong(only(taskFileDeclaration(), {"text-column", "second-column", "label-column",
                                                          "choice-columns", "label-names", "missing-labels"}),
                             run.settings);
    all.update(given);
    return all;
}

Dataset readTaskFor(Workspace& workspace, const Run& run, const Labeller& model, const TaskRequest& request,
                    const Progress& progress) {
    const Corpus corpus = requestedText(workspace, request, request.source, progress);
    return admitted(workspace, run, model.labels(), examplesIn(corpus, run, request.settings, false), progress);
}

TaskScore evaluateOnTask(Workspace& workspace, const Run& run, const std::shared_ptr<const Model>& model,
                         const TaskRequest& request, Warnings& warnings, const Progress& progress) {
    const auto* translator = dynamic_cast<const Translator*>(model.get());
    auto labeller = translator != nullptr ? nullptr : requireCapability<Labeller>(model, run);
    if (labeller && !request.target.empty())
        throw UsageError("--target is for a translator, and {} is a {}.", inQuotes(run.name), run.model);
    const Corpus corpus = requestedText(workspace, request, request.source, progress);
    Json key{{"task", corpus.name}, {"hash", contentHash(corpus.text)}};
    key.update(request.settings);
    Dataset task = request.target.empty()
                       ? examplesIn(corpus, run, request.settings, translator != nullptr)
                       : alignedLines(corpus, requestedText(workspace, request, request.target, progress));
    if (!request.target.empty()) key["target"] = request.target;
    if (request.beam > 0) key["beam"] = request.beam;
    if (!request.layerWeights.empty()) {
        labeller = requireCapability<Labeller>(model, run)->remixed(request.layerWeights);
        key["layer-weights"] = request.layerWeights;
    }
    if (labeller) task = admitted(workspace, run, labeller->labels(), std::move(task), progress);
    warnings = task.warnings;
    TaskScore score = labeller ? scoreLabelling(task, labeller->labels(), chosenLabels(*labeller, task, progress))
                               : scoreTranslator(*translator, task, request.beam, progress);
    if (score.cut > 0) warnings.push_back(cutNotice(score.cut));
    storeResult(workspace, run.id, key, score.json());
    return score;
}

}  // namespace lexiscope
