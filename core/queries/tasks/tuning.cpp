#include "core/queries/tasks/tuning.h"

#include <algorithm>
#include <set>

#include "core/runs/models.h"
#include "core/runs/run_tasks.h"
#include "core/store/starters.h"

namespace lexiscope {
namespace {

enum Regime : size_t { Scratch, Frozen, FineTuned };
constexpr std::array<const char*, 3> methodSettings{"discriminative", "slanted", "unfreezing"};

Regime regimeOf(const Run& run) {
    return !run.settings.value("pretrained", true) ? Scratch : run.settings.value("freeze", 0) < 0 ? Frozen : FineTuned;
}

/// Returns the settings that select a run's data, apart from the number of examples.
Json dataSettings(const Run& run) {
    Json own = declaredAmong(taskDeclaration(), run.settings);
    own.erase("examples");
    return own;
}

bool areSiblings(const Run& a, const Run& b) {
    const auto baseOf = [](const Run& run) { return run.parents.contains("base") ? run.parents.at("base") : ""; };
    return a.model == b.model && a.corpora == b.corpora && dataSettings(a) == dataSettings(b) &&
           (a.bases.empty() || b.bases.empty() ? baseOf(a) == baseOf(b)
                                               : a.bases.at("base").weights == b.bases.at("base").weights);
}

std::string methodsOf(const Run& run) {
    if (const int rank = run.settings.value("lora-rank", 0); rank > 0) return fmt::format("LoRA of rank {}", rank);
    Words used;
    std::ranges::copy_if(methodSettings, std::back_inserter(used),
                         [&](const char* name) { return run.settings.value(name, false); });
    return used.empty()                           ? "no method"
           : used.size() == methodSettings.size() ? "all three methods"
                                                  : join(used, " and ");
}

void requireTuned(const Run& run) {
    if (!tunesBase(run))
        throw Error("{} is not a ulmfit or finetune run: its model is {}.", inQuotes(run.name), run.model);
}

/// Groups the runs that differ only in their seed, keeping one run for each seed.
std::vector<std::vector<Run>> bySettings(const std::vector<Run>& runs) {
    std::vector<std::vector<Run>> groups;
    for (const Run& run : runs) {
        auto group = std::ranges::find_if(
            groups, [&](const std::vector<Run>& each) { return isSameExperiment(each.front(), run); });
        if (group == groups.end()) group = groups.emplace(group);
        if (std::ranges::none_of(*group,
                                 [&](const Run& other) { return other.settings["seed"] == run.settings["seed"]; }))
            group->push_back(run);
    }
    return groups;
}

/// Enters one group's scores. If groups compete for a cell, the one with most seeds wins, and then the newest.
void enterSeeds(Workspace& workspace, const std::vector<Run>& seeds, TuningReport& report) {
    std::vector<double> scores;
    Curves curves;
    for (const Run& run : seeds) {
        curves = loadMetrics(workspace, run.id);
        const uint64_t step = report.role == "test" ? UINT64_MAX : chosenStep(workspace, run);
        if (const auto score = valueAt(curves, report.role + '/' + mainMetric(curves), step)) scores.push_back(*score);
    }
    if (scores.empty()) return;
    const auto control = [&](const char* name) {
        return valueAt(curves, report.role + "/control/" + name, UINT64_MAX).value_or(NAN);
    };
    TuningReport::Row& row = report.rows[static_cast<size_t>(control("labels"))];
    const Regime regime = regimeOf(seeds.front());
    if (scores.size() <= row.seeds[regime]) return;
    report.metric = mainMetric(curves);
    row.scores[regime] = Spread::of(scores);
    row.seeds[regime] = scores.size();
    row.majority = control("baseline");
    row.chance = control("chance");
    row.tfIdf = control("tfidf");
}

}  // namespace

TuningReport::TuningReport(Workspace& workspace, const Run& subject, const std::vector<Run>& runs)
    : role(subject.corpora.contains("test") ? "test" : "valid"), chain(chainOf(subject, runs, listCorpora(workspace))) {
    requireTuned(subject);
    std::vector<Run> finished;
    const auto watch = [&](const Run& run) {
        if (std::ranges::count(forgetting, methodsOf(run), &Forgetting::methods) > 0) return;
        std::vector<MetricPoint> curve = loadMetrics(workspace, run.id)["base/perplexity"];
        if (!curve.empty()) forgetting.push_back({run, methodsOf(run), std::move(curve)});
    };
    watch(subject);
    for (const Run& run : runs) {
        if (!areSiblings(subject, run)) continue;
        pending += run.isActive() ? 1 : 0;
        // A run with other fine-tuning methods would distort the subject's curve of score against labels.
        const bool otherMethods =
            regimeOf(run) == FineTuned && regimeOf(subject) == FineTuned && methodsOf(run) != methodsOf(subject);
        if (run.status == Status::Finished && !otherMethods) finished.push_back(run);
        Run alike = run;
        for (const char* name : methodSettings) alike.settings[name] = subject.settings[name];
        if (alike.settings == subject.settings) watch(run);
    }
    for (const std::vector<Run>& seeds : bySettings(finished)) enterSeeds(workspace, seeds, *this);
}

Table TuningReport::table() const {
    const auto cell = [](const Spread& spread) {
        return std::isnan(spread.mean) ? Cell::figure("") : spreadCell(spread);
    };
    Table result{{"Labels", "From scratch", "Frozen", "Fine-tuned", "TF-IDF", "Majority", "Seeds"}};
    for (const auto& [labels, row] : rows)
        result.rows.push_back({Cell::integer(labels), cell(row.scores[Scratch]), cell(row.scores[Frozen]),
                               cell(row.scores[FineTuned]), cell({row.tfIdf}), cell({row.majority}),
                               Cell::integer(std::ranges::max(row.seeds))});
    return result;
}

std::string TuningReport::finding() const {
    std::array<Words, 5> counts;  // For each verdict, the label counts at which it holds.
    for (const auto& [labels, row] : rows) {
        const Spread& tuned = row.scores[FineTuned];
        const Spread& scratch = row.scores[Scratch];
        if (tuned.mean <= row.chance && !(scratch.mean > row.chance) && !(row.tfIdf > row.chance)) {
            counts[4].push_back(withCommas(labels));
            continue;
        }
        if (tuned.mean < row.tfIdf) counts[3].push_back(withCommas(labels));
        if (row.seeds[FineTuned] < 2 || row.seeds[Scratch] < 2) continue;
        counts[tuned.least > scratch.most ? 0 : tuned.most < scratch.least ? 2 : 1].push_back(withCommas(labels));
    }
    constexpr std::array verdicts{
        "every fine-tuned seed beats every one from scratch", "fine-tuning and scratch differ no more than seeds do",
        "training from scratch is better", "TF-IDF beats fine-tuning", "fine-tuning does no better than luck could"};
    Words sentences;
    for (size_t i = 0; i < counts.size(); ++i) {
        if (!counts[i].empty())
            sentences.push_back(fmt::format("With {} labels, {}.", join(counts[i], " or "), verdicts[i]));
    }
    return join(sentences, " ");
}

Table TuningReport::forgettingTable() const {
    Table result{{"Run", "Methods", "Perplexity before", "Perplexity after"}};
    for (const auto& [run, methods, perplexity] : forgetting)
        result.rows.push_back(
            {run.name, methods, Cell::real(perplexity.front().value, 1), Cell::real(perplexity.back().value, 1)});
    return result;
}

Report TuningReport::report(QueryContext& /*context*/) const {
    Json scores = Json::array();
    for (const auto& [labels, row] : rows) {
        Json& own = scores.emplace_back(Json{{"labels", labels}, {"tfidf", row.tfIdf}, {"majority", row.majority}});
        for (size_t i = 0; const char* key : {"scratch", "frozen", "fine_tuned"}) {
            own[key] = {{"mean", row.scores[i].mean},
                        {"least", row.scores[i].least},
                        {"most", row.scores[i].most},
                        {"seeds", row.seeds[i]}};
            ++i;
        }
    }
    const Json result{{"chain", chain},   {"metric", metric},     {"scored_on", role},
                      {"scores", scores}, {"finding", finding()}, {"forgetting", forgettingTable().toJson()}};
    Report out{result, join(chain, " → ") + '\n'};
    if (!rows.empty())
        out.text += fmt::format("\n{} on the {} examples, ± half the range of seeds\n{}{}\n", scoreTitle(metric),
                                role == "test" ? "test" : "validation", table().toText(), finding());
    if (!forgetting.empty()) out.text += "\nThe base's own text\n" + forgettingTable().toText();
    return out;
}

std::vector<std::string> chainOf(const Run& run, const std::vector<Run>& runs,
                                 const std::vector<StoredCorpus>& corpora) {
    std::vector<std::string> chain;
    for (const Run* link = &run; link != nullptr && chain.size() <= runs.size();) {
        const auto text = link->corpora.contains("train")
                              ? std::ranges::find(corpora, link->corpora.at("train"), &StoredCorpus::id)
                              : corpora.end();
        chain.insert(chain.begin(), fmt::format("{} ({})", link->name,
                                                link->isStarter()       ? "built in"
                                                : text == corpora.end() ? "imported"
                                                                        : link->model + " on " + text->name));
        const auto base =
            link->parents.contains("base") ? std::ranges::find(runs, link->parents.at("base"), &Run::id) : runs.end();
        if (base == runs.end() && link->bases.contains("base"))
            chain.insert(chain.begin(), link->bases.at("base").name + " (deleted)");
        link = base != runs.end() ? &*base : nullptr;
    }
    return chain;
}

Setting seedsOption() {
    return countOption("seeds", 3, "The number of seeds for --compare.", 1, 20);
}

std::vector<RunRequest> pretrainingStudy(Workspace& workspace, const Run& run, std::string_view counts, size_t seeds) {
    requireTuned(run);
    Run whole = run;
    whole.settings["examples"] = 0;
    const auto tasks = loadTasks(workspace, whole);
    if (tasks.size() < 2)
        throw Error("{} has neither validation nor test examples on which to compare.", inQuotes(run.name));
    std::set<size_t> sizes;
    const size_t all = tasks.at("train")->labels().size();
    for (const std::string_view each : split(counts, ',')) {
        const int64_t count = parseNumber<int64_t>(trimmed(each)).value_or(-1);
        if (count < 0)
            throw UsageError("Label counts are whole numbers with commas between them, and {} is not one.",
                             inQuotes(each));
        sizes.insert(count == 0 ? all : std::min<size_t>(count, all));
    }
    std::vector<RunRequest> requests;
    for (size_t seed = 1; seed <= seeds; ++seed) {
        for (const size_t size : sizes) {
            for (const Regime regime : {FineTuned, Scratch, Frozen}) {
                RunRequest& request = requests.emplace_back(duplicateRequest(run));
                request.name = fmt::format("{}, {} labels seed={}", TuningReport::regimeNames[regime], size, seed);
                request.settings = dataSettings(run);
                // Validation is done once, since early stopping would use more labels than the run is said to have.
                request.settings.update({{"examples", size < all ? size : 0},
                                         {"seed", seed},
                                         {"validations", 1},
                                         {"threads", run.settings["threads"]},
                                         {"pretrained", regime != Scratch},
                                         {"freeze", regime == Frozen ? -1 : 0}});
            }
        }
    }
    return requests;
}

RunRequest oppositeMethods(const Run& run) {
    requireTuned(run);
    const bool all =
        std::ranges::all_of(methodSettings, [&](const char* name) { return run.settings.value(name, false); });
    RunRequest request = duplicateRequest(run);
    request.name = run.name + (all ? " without the methods" : " with the methods");
    for (const char* name : methodSettings) request.settings[name] = !all;
    return request;
}

Signature TuningReport::signature() {
    return {"tuning",
            "Show what a fine-tuned run gained from pretraining, what it forgot, and the runs that it is built on.",
            {Labeller::capability},
            {runArgument()}};
}

TuningReport::TuningReport(QueryContext& context)
    : TuningReport(context.workspace(), context.run(), listRunsAndStarters(context.workspace())) {}

}  // namespace lexiscope
