#include "core/jobs/library.h"

#include "core/formats/task_file.h"
#include "core/jobs/run_tasks.h"
#include "core/jobs/sources.h"

namespace lexiscope {

std::shared_ptr<const Model> Library::anyModel(const Run& run, const std::string& weights) {
    return models_.get(
        run.id + weights, [&] { return loadModel(Workspace(workspace_).file(weights), run); },
        1 + run.summary.parameters / 40'000'000);
}

std::shared_ptr<const IndexedCorpus> Library::corpus(const std::string& source, const Json& given,
                                                     const Progress& progress) {
    const Json own = declaredAmong(textDeclaration(), given);
    return corpora_.get(source + toText(own), [&] {
        Corpus read = readSource(workspace_, source, own.value("encoding", "utf-8"), progress);
        const TextSettings settings = TextSettings::from(own, read.textDefaults);
        return std::make_shared<const IndexedCorpus>(std::move(read), settings, progress);
    });
}

std::shared_ptr<const Dataset> Library::task(const std::string& source, const Progress& progress) {
    return tasks_.get(source, [&] {
        return std::make_shared<const Dataset>(
            TaskFile(readSource(workspace_, source, "utf-8", progress), Json::object()).task());
    });
}

std::shared_ptr<const Dataset> Library::validationTask(const Run& run, const Progress& progress) {
    return tasks_.get(run.id, [&] {
        Workspace workspace(workspace_);
        const auto tasks = loadTasks(workspace, run, progress);
        if (!tasks.contains("valid")) throw Error("{} has no validation examples to score.", inQuotes(run.name));
        return tasks.at("valid");
    });
}

}  // namespace lexiscope
