#include "core/runs/model_cache.h"

#include "core/api/labeller.h"
#include "core/base/footprint.h"
#include "core/formats/task_file.h"
#include "core/runs/run_tasks.h"
#include "core/runs/sources.h"
#include "core/text/corpus_steps.h"

namespace lexiscope {

bool hasRunningText(const Run& run) {
    return run.hasData() && !learnsTask(run);
}

bool hasValidationText(const Run& run) {
    return hasRunningText(run) && (run.corpora.contains("valid") || run.settings.value("holdout", 0.0) > 0);
}

std::shared_ptr<const Model> ModelCache::anyModel(const Run& run, const std::string& weights,
                                                  const std::string& precision) {
    const auto load = [&] {
        Workspace workspace(workspace_);
        try {
            return loadModel(workspace.file(weights), run, precision);
        } catch (const Error&) {
            // A trainer deletes its latest snapshot once it has stored the next, perhaps after the run was looked
            // up.
            if (weights != run.weights || exists(workspace.file(weights))) throw;
            const std::vector<StoredSnapshot> now = listSnapshots(workspace, run.id);
            if (now.empty()) throw Error("{} has been deleted.", inQuotes(run.name));
            return loadModel(workspace.file(chosenSnapshot(now).weights), run, precision);
        }
    };
    const size_t cost = 1 + run.summary.parameters / 40'000'000;
    try {
        return models_.get(run.id + weights + precision, load, cost);
    } catch (const MemoryShortage&) {
        // The models that are only kept for later may be what takes up the room.
        models_.clear();
        return models_.get(run.id + weights + precision, load, cost);
    }
}

std::shared_ptr<const IndexedCorpus> ModelCache::corpus(const std::string& source, const Json& given,
                                                        const Progress& progress) {
    const Json own = declaredAmong(textDeclaration(), given);
    const CorpusSteps steps(given);
    return corpora_.get(source + toText(own) + steps.key() + toText(given.value("as-written", Json())), [&] {
        const SourceReading reading(own.value("encoding", "utf-8"),
                                    {{"as-written", valueOr(given, "as-written", false)}});
        Corpus read = readSource(workspace_, source, reading, progress);
        const TextSettings settings = TextSettings::from(own, read.textDefaults);
        auto corpus = std::make_shared<IndexedCorpus>(std::move(read), settings, progress);
        steps.apply(corpus->text);
        return corpus;
    });
}

std::shared_ptr<const IndexedCorpus> ModelCache::corpusOf(const Run& run, const Progress& progress) {
    if (!hasRunningText(run)) throw Error("{} comes without a running text.", inQuotes(run.name));
    // The stored corpus is exactly what the run read, so it must not be converted again.
    Json given = run.settings;
    given["as-written"] = true;
    return corpus(storedSource(run.corpora.at("train")), given, progress);
}

std::shared_ptr<const Model> ModelCache::modelWithState(const Run& run) {
    return models_.get(run.id + run.weights + " with state", [&] {
        Workspace workspace(workspace_);
        return loadWithState(workspace, run);
    });
}

std::shared_ptr<const Dataset> ModelCache::task(const std::string& source, const Progress& progress) {
    return tasks_.get(source, [&] {
        return std::make_shared<const Dataset>(
            TaskFile(readTaskSource(workspace_, source, "utf-8", progress), Json::object()).task());
    });
}

std::shared_ptr<const Dataset> ModelCache::validationTask(const Run& run, const Progress& progress) {
    return tasks_.get(run.id, [&] {
        Workspace workspace(workspace_);
        const auto tasks = loadTasks(workspace, run, progress);
        if (!tasks.contains("valid")) throw Error("{} has no validation examples to score.", inQuotes(run.name));
        // This throws if the stored file is now read as another kind of task than the run learned.
        if (hasCapability(run, Labeller::capability) && !run.weights.empty())
            model<Labeller>(run)->labels().admit(*tasks.at("valid"));
        return tasks.at("valid");
    });
}

}  // namespace lexiscope
