#include "core/lessons/preparation.h"

#include <algorithm>
#include <set>

#include "core/base/strings.h"
#include "core/lessons/texts.h"
#include "core/models/catalogue.h"
#include "core/runs/models.h"
#include "core/runs/plan.h"
#include "core/runs/seeds.h"
#include "core/runs/sources.h"
#include "core/store/run_groups.h"
#include "core/store/starters.h"

namespace lexiscope {
namespace {

/// The workspace stores the id of the run or corpus that a recipe produced, so finding it needs no corpus to be read.
std::string recipeKey(const Json& recipe) {
    return "lesson/" + contentHash(toText(recipe));
}

/// Returns the settings that decide whether a run matches the plan. nlohmann::json ignores the order of keys.
nlohmann::json decisiveSettings(nlohmann::json settings, const Run& run, const RunPlan& plan) {
    const auto ignoreUnlessAsked = [&](const std::string& name) {
        if (!plan.request.settings.contains(name)) settings.erase(name);
    };
    ignoreUnlessAsked("threads");
    if (!run.note.starts_with(lessonNote)) return settings;
    // A run that was prepared for a lesson stays valid, even if an earlier release had other defaults for these.
    settings.erase("threads");
    for (const char* name : {"tidy", "strip-accents", "missing-labels", "discount", "validations"})
        ignoreUnlessAsked(name);
    return settings;
}

bool matchesPlan(Workspace& workspace, const Run& run, const RunPlan& plan) {
    if (run.model != plan.family->name || run.corpora.size() != plan.corpora.size()) return false;
    if (run.status == Status::Finished && run.weights.empty()) return false;
    if (decisiveSettings(completeSettings(run), run, plan) != decisiveSettings(plan.settings.json(), run, plan))
        return false;
    return std::ranges::all_of(plan.family->baseRoles,
                               [&](const Family::BaseRole& role) {
                                   const auto parentIn = [&](const auto& parents) {
                                       return parents.contains(role.name) ? parents.at(role.name) : "";
                                   };
                                   return parentIn(run.parents) == parentIn(plan.request.parents);
                               }) &&
           std::ranges::all_of(plan.corpora, [&](const auto& each) {
               return run.corpora.contains(each.first) &&
                      findCorpus(workspace, run.corpora.at(each.first)).hash == contentHash(each.second->text);
           });
}

/// Returns whether the run, or any of its base runs, is trained on the lesson's corpus.
bool readsCorpus(const Lesson& lesson, const LessonRun& run) {
    std::string source = run.corpus;
    while (const LessonText* text = lesson.text(source)) source = text->from;
    return source == lesson.corpus || std::ranges::any_of(run.bases, [&](const auto& base) {
               const LessonRun* earlier = lesson.run(base.second);
               return earlier != nullptr && readsCorpus(lesson, *earlier);
           });
}

}  // namespace

Preparation::Preparation(Workspace& workspace, Lesson lesson)
    : Preparation(workspace, std::move(lesson), listRunsAndStarters(workspace)) {}

Preparation::Preparation(Workspace& workspace, Lesson lesson, const std::vector<Run>& runs)
    : lesson_(std::move(lesson)) {
    recall(workspace, runs);
}

const Run* Preparation::runWithId(const std::string& id) const {
    const auto found = std::ranges::find(own_, id, &Run::id);
    return found != own_.end() ? &*found : nullptr;
}

std::string Preparation::sourceOf(const std::string& source) const {
    const LessonText* text = lesson_.text(source);
    return text != nullptr && texts_.contains(text->name) ? storedSource(texts_.at(text->name).train) : source;
}

std::string Preparation::keyOf(const LessonText& text) const {
    return recipeKey({sourceOf(text.from), text.lines, text.words, text.change, text.title});
}

std::string Preparation::keyOf(const LessonRun& run, size_t seed) const {
    Json recipe{run.model, sourceOf(run.corpus), run.preset, run.settings, seed};
    for (const auto& [role, base] : run.bases)
        recipe.push_back({role, ids_.contains(base) ? ids_.at(base).front() : base});
    return recipeKey(recipe);
}

void Preparation::recall(Workspace& workspace, const std::vector<Run>& runs) {
    own_.clear();
    const auto adopt = [&](const Json& id) {
        const auto found = std::ranges::find(runs, id.is_string() ? id.get<std::string>() : "", &Run::id);
        if (found != runs.end() && !uses(found->id)) own_.push_back(*found);
        return found != runs.end() ? found->id : "";
    };
    const std::vector<StoredCorpus> corpora =
        lesson_.texts.empty() ? std::vector<StoredCorpus>() : listCorpora(workspace);
    const auto isThere = [&](const std::string& id) {
        return id.empty() || std::ranges::count(corpora, id, &StoredCorpus::id) > 0;
    };
    for (const LessonText& text : lesson_.texts) {
        const Json ids = preference(workspace, keyOf(text));
        if (ids.size() == 2 && isThere(ids[0]) && isThere(ids[1])) texts_[text.name] = {ids[0], ids[1]};
    }
    for (const LessonRun& run : lesson_.runs) {
        std::vector<std::string> ids(run.seeds);
        for (size_t seed = 0; seed < run.seeds; ++seed) ids[seed] = adopt(preference(workspace, keyOf(run, seed)));
        ids_[run.name] = ids;
    }
    std::ranges::for_each(borrowed(), adopt);
}

Run Preparation::findOrAdd(Workspace& workspace, const LessonRun& run, size_t seed, const Progress& progress) const {
    const Family& family = familyNamed(run.model);
    RunRequest request{run.model, run.name, {{"train", sourceOf(run.corpus)}}, run.preset, run.settings};
    if (!lesson_.ownCorpusName.empty() && readsCorpus(lesson_, run)) request.name += " · " + lesson_.ownCorpusName;
    // Word vectors are trained without locks (Hogwild), so their results are reproducible only on one thread.
    if (family.lengthSettings.empty() && std::ranges::count(family.declaration, "epochs", &Setting::name) > 0)
        request.settings.emplace("threads", 1);
    // A lesson's figures should not depend on whether the processor has bfloat16.
    if (std::ranges::count(family.declaration, "precision", &Setting::name) > 0)
        request.settings.emplace("precision", "float32");
    if (seed > 0) {
        request.settings["seed"] = Settings(family.declaration, run.settings).count("seed") + seed;
        request.name += fmt::format(" seed={}", settingText(request.settings["seed"]));
    }
    const LessonText* text = lesson_.text(run.corpus);
    if (text != nullptr && !texts_.at(text->name).valid.empty() &&
        std::ranges::count(family.declaration, "holdout", &Setting::name) > 0)
        request.sources["valid"] = storedSource(texts_.at(text->name).valid);
    for (const auto& [role, base] : run.bases)
        request.parents[role] = ids_.contains(base) ? ids_.at(base).front() : base;

    RunPlan plan = planRun(workspace.folder(), request, progress);
    const std::vector<Run> all = listRuns(workspace);
    const auto equal = std::ranges::find_if(all.rbegin(), all.rend(),
                                            [&](const Run& other) { return matchesPlan(workspace, other, plan); });
    if (equal != all.rend()) return *equal;
    // The run joins the queue last, so that a window never sees it without its note and takes it for a short run.
    Run added = addRun(workspace, plan, Status::Stopped);
    setNote(workspace, added.id, std::string(lessonNote) + inQuotes(lesson_.title));
    // The lesson's times are in proportion to each other, also for runs whose bases have yet to be trained.
    if (run.seconds > 0 && (lesson_.ownCorpusName.empty() || added.summary.plannedSeconds == 0))
        added.summary.plannedSeconds = run.seconds;
    setSummary(workspace, added.id, added.summary);
    return findRun(workspace, added.id);
}

void Preparation::complete(Workspace& workspace, const Progress& progress,
                           const std::function<void(const Run&)>& train) {
    for (const std::string& id : borrowed()) {
        if (runWithId(id) == nullptr) throw Error("{}", problem());
    }
    for (const LessonText& text : lesson_.texts) {
        if (texts_.contains(text.name)) continue;
        const MadeText made = makeLessonText(workspace.folder(), text, sourceOf(text.from), progress);
        const Text ids{storeCorpus(workspace, made.train).id, made.valid ? storeCorpus(workspace, *made.valid).id : ""};
        setPreference(workspace, keyOf(text), Json::array({ids.train, ids.valid}));
        texts_[text.name] = ids;
    }
    size_t done = 0;
    for (const LessonRun& wantedRun : lesson_.runs) {
        for (size_t seed = 0; seed < wantedRun.seeds; ++seed) {
            if (!train) progress.step("Checking the runs", static_cast<double>(done++) / static_cast<double>(wanted()));
            recall(workspace, listRunsAndStarters(workspace));
            const Run* known = runWithId(ids_.at(wantedRun.name)[seed]);
            const Run run = known != nullptr
                                ? *known
                                : findOrAdd(workspace, wantedRun, seed, {.stopRequested = progress.stopRequested});
            setPreference(workspace, keyOf(wantedRun, seed), run.id);
            if (run.status == Status::Finished) continue;
            if (train) train(run);
            if (!train && !run.isActive()) requeueRun(workspace, run.id);
        }
    }
    recall(workspace, listRunsAndStarters(workspace));
}

std::vector<std::string> Preparation::borrowed() const {
    std::vector<std::string> ids;
    const auto add = [&](const std::string& name) {
        if (!name.empty() && lesson_.run(name) == nullptr && std::ranges::count(ids, name) == 0) ids.push_back(name);
    };
    for (const LessonRun& run : lesson_.runs) {
        for (const auto& [role, base] : run.bases) add(base);
    }
    for (const LessonStep& step : lesson_.steps) std::ranges::for_each(step.runs(), add);
    return ids;
}

std::vector<Run> Preparation::seedsOf(const std::string& name) const {
    std::vector<Run> seeds;
    for (const std::string& id : ids_.contains(name) ? ids_.at(name) : std::vector{name}) {
        const Run* run = runWithId(id);
        if (run == nullptr) return {};
        seeds.push_back(*run);
    }
    if (!seeds.front().isCompanion()) return seeds;
    // A starter's probe stands for all the seeds with which it is shipped.
    for (const Starter& starter : listStarters()) {
        for (const RunRecord& other : starter.records) {
            if (other.run.id != name && isSameExperiment(seeds.front(), other.run)) seeds.push_back(other.run);
        }
    }
    return seeds;
}

std::vector<Run> Preparation::asTaught() const {
    std::map<std::string, int> colours;
    std::vector<Run> taught;
    for (const LessonRun& own : lesson_.runs) {
        std::set<int> taken;
        for (const LessonStep& step : lesson_.steps) {
            const std::vector<std::string> names = step.runs();
            for (const std::string& name :
                 std::ranges::count(names, own.name) > 0 ? names : std::vector<std::string>()) {
                if (colours.contains(name)) taken.insert(colours.at(name));
            }
        }
        int& colour = colours[own.name];
        while (taken.contains(colour)) ++colour;
        for (bool first = true; Run & run : seedsOf(own.name)) {
            run.name = std::exchange(first, false)
                           ? own.name
                           : fmt::format("{} seed={}", own.name, settingText(run.settings["seed"]));
            run.colour = colour;
            taught.push_back(std::move(run));
        }
    }
    return taught;
}

size_t Preparation::wanted() const {
    size_t count = borrowed().size();
    for (const LessonRun& run : lesson_.runs) count += run.seeds;
    return count;
}

size_t Preparation::finished() const {
    // A run that the user chose is shown as it is, finished or not.
    size_t count = std::ranges::count_if(borrowed(), [this](const std::string& id) { return uses(id); });
    for (const auto& [name, ids] : ids_)
        count += std::ranges::count_if(
            ids, [this](const std::string& id) { return uses(id) && runWithId(id)->status == Status::Finished; });
    return count;
}

bool Preparation::isUnderWay() const {
    const auto isOnItsWay = [this](const std::string& id) {
        return uses(id) && (runWithId(id)->isActive() || runWithId(id)->status == Status::Finished);
    };
    return std::ranges::any_of(runs(), &Run::isActive) && !isReady() &&
           std::ranges::all_of(ids_, [&](const auto& seeds) { return std::ranges::all_of(seeds.second, isOnItsWay); });
}

bool Preparation::isReady() const {
    return finished() == wanted() && texts_.size() == lesson_.texts.size();
}

double Preparation::secondsLeft() const {
    double seconds = 0;
    for (const LessonRun& wantedRun : lesson_.runs) {
        for (const std::string& id : ids_.at(wantedRun.name)) {
            const Run* run = runWithId(id);
            const bool timed = run != nullptr && (run->summary.secondsLeft > 0 || run->status == Status::Finished);
            seconds += timed ? run->summary.secondsLeft : wantedRun.seconds;
        }
    }
    for (const Run& run : runs()) seconds = std::max(seconds, run.secondsWaiting + run.summary.secondsLeft);
    return seconds;
}

std::string Preparation::problem() const {
    for (const std::string& id : borrowed()) {
        if (id.starts_with(starterPrefix) && !uses(id))
            return fmt::format("The lesson shows {}, which is not among the starter models in {}.", inQuotes(id),
                               starterFolder().string());
    }
    const auto lacking = std::ranges::count_if(borrowed(), [this](const std::string& id) { return !uses(id); });
    if (lacking > 0)
        return fmt::format(
            "This workspace lacks {} that the lesson shows. Import the lesson's bundle, or remove those steps.",
            countOf(lacking, "run"));
    for (const Run& run : isReady() ? std::vector<Run>() : runs()) {
        if (run.status == Status::Failed) return fmt::format("{} failed: {}", inQuotes(run.name), run.message);
    }
    return {};
}

std::string Preparation::state() const {
    if (isReady()) return "ready";
    if (isUnderWay()) return fmt::format("{} of {} runs, {} left", finished(), wanted(), formatSeconds(secondsLeft()));
    if (!problem().empty()) return "incomplete";
    if (std::ranges::any_of(runs(), &Run::paused) && runs().size() == wanted()) return "paused";
    return secondsLeft() >= 1 ? fmt::format("about {}", formatSeconds(secondsLeft())) : "not prepared";
}

Json Preparation::resolved(const Json& value) const {
    return withStringsReplaced(value, [this](const std::string& each) {
        if (!each.starts_with(lessonRunPrefix)) return sourceOf(each);
        const std::vector<Run> seeds = seedsOf(each.substr(lessonRunPrefix.size()));
        return seeds.empty() ? each : seeds.front().id;
    });
}

ViewState Preparation::viewOf(const LessonStep& step) const {
    ViewState view{step.view.page, {}, step.view.text, resolved(step.view.choices)};
    for (const std::string& name : step.view.runs) {
        for (const Run& run : seedsOf(name)) {
            view.runs.push_back(run.id);
            if (!step.allSeeds) break;
        }
    }
    return view;
}

}  // namespace lexiscope
