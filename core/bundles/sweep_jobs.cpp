#include "core/bundles/sweep_jobs.h"

#include <QCoreApplication>

#include "core/bundles/bundle.h"
#include "core/models/catalogue.h"
#include "core/runs/command_line.h"
#include "core/runs/models.h"
#include "core/runs/sources.h"
#include "core/runs/sweep.h"
#include "core/text/builtin.h"

namespace lexiscope {
namespace {

/// Makes the request independent of the current folder, and returns the runs and corpora that it needs.
BundleRequest detach(Workspace& workspace, RunRequest& request) {
    BundleRequest inputs{.given = {{"weights", "final"}}};
    for (auto& [role, source] : request.sources) {
        if (isStream(source)) throw Error("{} is a pipe, which later jobs cannot read. Save it to a file.", source);
        if (source.starts_with(storedPrefix)) {
            source =
                storedSource(inputs.corpora.emplace_back(findCorpus(workspace, source.substr(storedPrefix.size())).id));
        } else if (!source.starts_with(builtinPrefix)) {
            source = std::filesystem::absolute(source).string();
        }
    }
    for (const Family::BaseRole& role : familyNamed(request.model).baseRoles) {
        if (!request.parents.contains(role.name)) continue;
        const Run base = findRun(workspace, request.parents.at(role.name));
        if (!base.isStarter()) inputs.runs.push_back(base);
        if (base.weights.empty()) throw lackOfWeights(base);
        request.parents[role.name] = base.id;
    }
    return inputs;
}

std::string slurmScript(const std::vector<std::string>& commands, const std::vector<RunPlan>& plans) {
    size_t threads = 1;
    Estimate most;
    for (const RunPlan& plan : plans) {
        threads = std::max(threads, plan.settings.json().value("threads", size_t{1}));
        most.seconds = std::max(most.seconds, plan.estimate.seconds);
        most.memoryBytes = std::max(most.memoryBytes, plan.estimate.memoryBytes);
    }
    std::string script = fmt::format(
        "#!/bin/sh\n#SBATCH --job-name=lexiscope\n#SBATCH --array=1-{}\n#SBATCH --cpus-per-task={}\n"
        "# Add your cluster's --time and --mem. The most that a run would take here: {} and {}.\n"
        "case $SLURM_ARRAY_TASK_ID in\n",
        commands.size(), threads, formatSeconds(most.seconds), formatBytes(most.memoryBytes));
    for (size_t number = 1; const std::string& command : commands)
        script += fmt::format("{}) exec {} ;;\n", number++, command);
    return script + "*) echo 'Start this with sbatch.' >&2; exit 2 ;;\nesac\n";
}

}  // namespace

std::string sweepJobs(Workspace& workspace, const RunRequest& sweep, const Path& folder, JobForm form,
                      const Progress& progress) {
    RunRequest detached = sweep;
    const BundleRequest inputs = detach(workspace, detached);
    std::vector<RunRequest> requests = expandSweep(detached);
    const std::vector<RunPlan> plans = planRuns(workspace.folder(), requests, progress);

    // Several sweeps may share a folder. The inputs bundle is hidden, so importing the folder skips it.
    const std::string tag = newId().substr(0, 8);
    const Path whole = std::filesystem::absolute(folder).lexically_normal();
    const Path inputsFile = whole / fmt::format(".{}-inputs{}", tag, bundleExtension);
    const bool hasInputs = !inputs.runs.empty() || !inputs.corpora.empty();
    const std::string programs = shellWord(QCoreApplication::applicationDirPath().toStdString() + '/', Shell::Posix);
    std::vector<std::string> commands;
    for (RunRequest& request : requests) {
        request.varied.clear();
        Json options = trainOptions(request);
        if (hasInputs) options["inputs"] = inputsFile.string();
        options["author"] = usualAuthor(workspace);
        options["bundle"] = (whole / fmt::format("{}-{:03}{}", tag, commands.size() + 1, bundleExtension)).string();
        commands.push_back(programs + commandLine({}, "train", {request.model}, options, Shell::Posix));
        if (commands.back().find('\n') != std::string::npos)
            throw UsageError("A job must fit on one line, and a name or a path here has a line break in it.");
    }
    createFolder(whole);
    if (hasInputs) writeBundle(workspace, inputs, inputsFile, progress);
    return form == JobForm::Slurm ? slurmScript(commands, plans) : join(commands, "\n") + '\n';
}

}  // namespace lexiscope
