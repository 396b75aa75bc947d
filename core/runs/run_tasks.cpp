#include "core/runs/run_tasks.h"

#include <algorithm>

#include "core/api/contextual.h"
#include "core/formats/task_file.h"
#include "core/models/catalogue.h"
#include "core/runs/base_text.h"
#include "core/runs/models.h"
#include "core/runs/run_text.h"
#include "core/store/corpora.h"
#include "core/text/overlap.h"

namespace lexiscope {
namespace {

using Corpora = std::map<std::string, std::shared_ptr<const Corpus>>;
using Tasks = std::map<std::string, std::shared_ptr<const Dataset>>;

/// Reads the data sets by role. The other files use the training file's columns if they have them. `given` gains the
/// column names, and each corpus gains its format, which identifies it as labelled data.
Tasks readTasks(const Family& family, Corpora& corpora, Json& given) {
    const bool translations = family.readsPairs();
    Tasks tasks;
    for (const char* role : {"train", "valid", "test"}) {
        if (!corpora.contains(role)) continue;
        if (corpora.contains(targetRole(role))) {
            tasks[role] = std::make_shared<Dataset>(alignedLines(*corpora[role], *corpora[targetRole(role)]));
            continue;
        }
        TaskFile file(*corpora[role], given, translations);
        if (!tasks.empty()) file.forgiveMissingColumns();
        if (tasks.empty() && file.sheet().named) given.update(declaredAmong(family.declaration, file.columns()));
        Dataset task = file.task();
        if (!tasks.empty() && !translations) LabelSet::of(*tasks.at("train")).rename(task);
        tasks[role] = std::make_shared<Dataset>(std::move(task));
        const auto marked = std::make_shared<Corpus>(*corpora[role]);
        marked->textDefaults["format"] = file.sheet().format;
        if (translations) marked->textDefaults["translations"] = true;
        if (!translations && tasks[role]->kind == Dataset::Kind::Translations)
            throw Error("{} holds translations, and a {} needs labels.", marked->name, family.name);
        corpora[role] = marked;
    }
    return tasks;
}

Tasks asTrained(Tasks tasks, double holdout, size_t examples) {
    if (holdout > 0 && !tasks.contains("valid")) {
        auto [kept, heldOut] = tasks.at("train")->split(holdout);
        if (kept.examples.empty() || heldOut.examples.empty())
            throw Error("{} has too few different examples to hold any out. Use --holdout 0.", kept.name);
        tasks["train"] = std::make_shared<Dataset>(std::move(kept));
        tasks["valid"] = std::make_shared<Dataset>(std::move(heldOut));
    }
    if (examples > 0) tasks["train"] = std::make_shared<Dataset>(tasks.at("train")->sample(examples));
    return tasks;
}

PinnedBase pinned(const Run& base) {
    if (base.weights.empty())
        throw Error("{} is {} and has no weights to build on.", inQuotes(base.name), statusName(base.status));
    return {base.name, base.model, base.settings, base.weights};
}

std::string unfinishedBase(const Run& base) {
    return fmt::format("{} was not finished, so this run is built on the snapshot that it had.", inQuotes(base.name));
}

/// Returns the base models that already have weights. Those that are not training are pinned in the request.
std::map<std::string, PinnedBase> resolveBases(const Path& folder, RunPlan& plan) {
    RunRequest& request = plan.request;
    std::map<std::string, PinnedBase> known = request.bases;
    for (const Family::BaseRole& role : plan.family->baseRoles) {
        if (request.bases.contains(role.name)) continue;
        if (!request.parents.contains(role.name)) {
            if (role.required)
                throw UsageError("Name the run that this {} is built on with --{}.", plan.family->name, role.name);
            continue;
        }
        Workspace workspace(folder);
        const Run base = findRun(workspace, request.parents.at(role.name));
        if (std::ranges::none_of(role.capabilities, [&](std::string_view each) { return hasCapability(base, each); })) {
            throw Error("{} cannot serve as --{}: its model, {}, lacks the capability {}.", inQuotes(base.name),
                        role.name, base.model, join({role.capabilities.begin(), role.capabilities.end()}, " or "));
        }
        request.parents[role.name] = base.id;
        plan.estimate.dimension = base.summary.dimension;
        if (plan.family->tunes() && !plan.corpora.contains("base")) {
            if (auto text = heldOutText(workspace, base))
                plan.corpora["base"] = std::make_shared<Corpus>(std::move(*text));
        }
        if (!base.isActive() || !base.weights.empty()) known[role.name] = pinned(base);
        if (base.isActive()) continue;
        request.bases[role.name] = pinned(base);
        if (base.status != Status::Finished) plan.warnings.push_back(unfinishedBase(base));
    }
    return known;
}

/// Returns the base model's hidden size, or its estimate if the base has no weights yet.
size_t baseWidth(const RunPlan& plan) {
    if (!plan.data.bases.contains("base")) return std::max<size_t>(1, plan.estimate.dimension);
    return dynamic_cast<const Contextual&>(*plan.data.bases.at("base").model).layerShapes().front().width;
}

}  // namespace

bool learnsTask(const Run& run) {
    const Family* family = findFamily(run.model);
    return family != nullptr && family->learnsFrom != Family::Data::Text;
}

bool planTasks(const Path& workspace, RunPlan& plan, Json given) {
    const Family& family = *plan.family;
    const std::map<std::string, PinnedBase> bases = resolveBases(workspace, plan);
    if (family.learnsFrom == Family::Data::Translations)
        given = withTextDefaults(given, declaredAmong(wordDeclaration(), plan.corpora.at("train")->textDefaults));
    const Tasks whole = readTasks(family, plan.corpora, given);
    for (const auto& [role, task] : whole)
        plan.warnings.insert(plan.warnings.end(), task->warnings.begin(), task->warnings.end());
    const size_t count = whole.at("train")->examples.size();
    if (const std::string flags = count < 100 ? adoptSmallDefaults(family, given) : ""; !flags.empty())
        plan.warnings.push_back(
            fmt::format("The task has only {}, so this run uses {}.", countOf(count, "example"), flags));
    const Settings asked(family.declaration, given);
    plan.data.tasks = asTrained(whole, asked.real("holdout"), asked.count("examples"));
    const Dataset& train = *plan.data.tasks.at("train");
    if (family.learnsFrom == Family::Data::Labels) {
        if (const std::string problem = whole.at("train")->idsAsLabels(); !problem.empty()) throw Error("{}", problem);
        const LabelSet labels = LabelSet::of(train);
        for (const auto& [role, task] : plan.data.tasks) {
            std::ranges::move(labels.admit(*task), std::back_inserter(plan.warnings));
            // A held-out split keeps duplicates on one side, so only separate files can overlap.
            if (role != "train" && whole.contains(role))
                std::ranges::move(task->repeatsOf(train), std::back_inserter(plan.warnings));
        }
        plan.estimate.labels = labels.names.size();
    }
    plan.data.bases = loadBases(workspace, bases);
    if (plan.corpora.contains("base")) plan.data.baseText = endOfText(plan.corpora.at("base")->text);
    Json resolved =
        family.tunes() ? family.defaultsForTuning(train, baseWidth(plan), given) : family.defaultsForTask(train, given);
    resolved.update(given);
    plan.settings = Settings(family.declaration, resolved);
    return std::ranges::all_of(family.baseRoles, [&](const Family::BaseRole& role) {
        return bases.contains(role.name) || !plan.request.parents.contains(role.name);
    });
}

bool planContinuation(const Path& workspace, RunPlan& plan, Json given, const Progress& progress) {
    const std::map<std::string, PinnedBase> bases = resolveBases(workspace, plan);
    std::map<std::string, std::string> texts;
    for (const auto& [role, corpus] : plan.corpora) {
        texts[role] = corpus->asWritten();
        plan.warnings.insert(plan.warnings.end(), corpus->warnings.begin(), corpus->warnings.end());
    }
    if (const std::string flags = texts.at("train").size() < 2000 ? adoptSmallDefaults(*plan.family, given) : "";
        !flags.empty())
        plan.warnings.push_back(fmt::format("The text is short, so this run uses {}.", flags));
    plan.settings = Settings(plan.family->declaration, given);
    plan.data = asContinuedOn(std::move(texts), plan.settings.real("holdout"), progress);
    for (const char* role : {"valid", "test"}) {
        if (plan.corpora.contains(role))
            std::ranges::move(sharedSentences(*plan.data.at(role), plan.corpora.at(role)->name, *plan.data.train),
                              std::back_inserter(plan.warnings));
    }
    plan.data.bases = loadBases(workspace, bases);
    return bases.contains("base");
}

Tasks loadTasks(Workspace& workspace, const Run& run, const Progress& progress) {
    const Family& family = familyNamed(run.model);
    const Settings settings(family.declaration, run.settings);
    Corpora corpora;
    for (const auto& [role, id] : run.corpora)
        corpora[role] = std::make_shared<Corpus>(loadCorpus(workspace, findCorpus(workspace, id), progress));
    Json given = settings.json();
    return asTrained(readTasks(family, corpora, given), settings.real("holdout"), settings.count("examples"));
}

Bases startBases(Workspace& workspace, const Run& run) {
    for (const Family::BaseRole& role : familyNamed(run.model).baseRoles) {
        if (run.bases.contains(role.name) || !run.parents.contains(role.name)) continue;
        workspace.database().transaction([&] {
            const std::vector<Run> runs = listRuns(workspace);
            const auto base = std::ranges::find(runs, run.parents.at(role.name), &Run::id);
            if (base == runs.end())
                throw Error("The run that was to be its --{} was deleted before it had finished.", role.name);
            pinBase(workspace, run.id, role.name, pinned(*base));
            if (base->status != Status::Finished) addWarning(workspace, run.id, unfinishedBase(*base));
        });
    }
    return loadBases(workspace.folder(), findRun(workspace, run.id).bases);
}

}  // namespace lexiscope
