#include "core/queries/layers/layers.h"

#include <QRegularExpression>
#include <algorithm>

#include "core/api/contextual.h"
#include "core/eval/task_scores.h"
#include "core/store/run_groups.h"
#include "core/store/starters.h"
#include "core/text/builtin.h"

namespace lexiscope {
namespace {

using TaskEntry = LayerReport::Entry;

void summariseSeeds(Workspace& workspace, TaskEntry& entry) {
    const auto scored = [](const Curves& curves, const std::string& role) {
        return curves.contains(role + "/control/baseline");
    };
    entry.role = scored(entry.curves.front(), "test") ? "test" : scored(entry.curves.front(), "valid") ? "valid" : "";
    entry.metric = mainMetric(entry.curves.front());
    std::vector<std::vector<double>> weights;
    std::vector<double> gammas;
    std::vector<double> scores;
    std::map<std::string, std::vector<double>> controls;
    for (size_t i = 0; i < entry.seeds.size(); ++i) {
        const Curves& curves = entry.curves[i];
        if (const auto mix = learnedScalarMix(workspace, entry.seeds[i], curves)) {
            weights.resize(mix->weights.size());
            for (size_t layer = 0; layer < weights.size(); ++layer) weights[layer].push_back(mix->weights[layer]);
            gammas.push_back(mix->gamma);
        }
        const uint64_t step = entry.role == "test" ? UINT64_MAX : chosenStep(workspace, entry.seeds[i]);
        if (const auto score = valueAt(curves, entry.role + '/' + entry.metric, step)) scores.push_back(*score);
        const std::string prefix = entry.role + "/control/";
        for (const auto& [name, curve] : curves) {
            if (name.starts_with(prefix))
                controls[name.substr(prefix.size())].push_back(valueAt(curves, name, step).value_or(NAN));
        }
    }
    std::ranges::transform(weights, std::back_inserter(entry.weights), Spread::of);
    entry.gamma = Spread::of(gammas);
    entry.score = Spread::of(scores);
    for (const auto& [name, values] : controls) entry.controls[name] = Spread::of(values);
}

/// Returns the layers in which two tasks' weights lie further apart than those of any task's seeds.
std::vector<size_t> differingLayers(const std::vector<const TaskEntry*>& tasks, double noise) {
    std::vector<size_t> layers;
    for (size_t layer = 0; layer < tasks.front()->weights.size(); ++layer) {
        const auto weight = [layer](const TaskEntry* task) { return task->weights.at(layer).mean; };
        const auto [least, most] = std::ranges::minmax(tasks, {}, weight);
        if (weight(most) - weight(least) > std::max(noise, 0.01)) layers.push_back(layer);
    }
    return layers;
}

/// Returns the score of a probe on each layer alone. It is empty for a task without controls.
std::vector<Spread> layersAlone(const TaskEntry& task) {
    std::vector<Spread> alone;
    while (task.controls.contains(fmt::format("layer_{}", alone.size())))
        alone.push_back(task.controls.at(fmt::format("layer_{}", alone.size())));
    return alone;
}

/// Returns whether one task relies on higher layers than another, by its weights and by its best layer alone.
bool liesAbove(const TaskEntry& high, const TaskEntry& low, double noise) {
    const std::array alone{layersAlone(high), layersAlone(low)};
    const auto best = [](const auto& scores) {
        return std::ranges::max_element(scores, {}, &Spread::mean) - scores.begin();
    };
    return high.depth() > low.depth() + noise &&
           (alone[0].empty() || alone[1].empty() || best(alone[0]) > best(alone[1]));
}

}  // namespace

bool TaskEntry::isWithinChance() const {
    // A word's most frequent label is a strong baseline, which a probe can miss and still have learned much. It has if
    // it beats the untrained model by four standard errors.
    if (score.mean > control("untrained") + 2 * (control("chance") - control("baseline"))) return false;
    return score.mean <= control("baseline") || score.mean <= control("chance");
}

double TaskEntry::depth() const {
    double total = 0;
    for (size_t layer = 0; layer < weights.size(); ++layer) total += static_cast<double>(layer) * weights[layer].mean;
    return total;
}

std::string TaskEntry::reading() const {
    const std::string layer = seeds.front().settings.value("layer", "mix");
    if (layer == "mix" || !seeds.front().parents.contains("base")) return weights.empty() ? seeds.front().model : layer;
    return layer.starts_with("top") ? layer : "layer " + layer;
}

std::string TaskEntry::format(double value) const {
    return formatScore(metric, value);
}

LayerReport::LayerReport(ModelCache& cache, const Run& chosen, const std::vector<Run>& runs) {
    const Run& subject = frozenBaseOf(chosen, runs);
    Workspace workspace(cache.workspace());
    for (const Run& run : tasksOn(subject, runs)) {
        if (run.summary.epoch == 0) continue;
        auto entry =
            std::ranges::find_if(entries, [&](const Entry& each) { return isSameExperiment(each.seeds.front(), run); });
        if (entry == entries.end())
            entry = entries.insert(
                entry, Entry{withoutSeed(nameWithTask(run, findCorpus(workspace, run.corpora.at("train")).name))});
        // An unfinished run would inflate the spread over seeds, and a repeated seed would shrink it.
        const auto sameSeed = [&](const Run& other) {
            return other.settings.value("seed", 0U) == run.settings.value("seed", 0U);
        };
        if (!entry->seeds.empty() && entry->seeds.front().status != Status::Finished && run.status == Status::Finished)
            *entry = {entry->name};
        if (!entry->seeds.empty() && (run.status != Status::Finished || std::ranges::any_of(entry->seeds, sameSeed)))
            continue;
        entry->seeds.push_back(run);
        entry->curves.push_back(loadMetrics(workspace, run.id));
    }
    for (Entry& entry : entries) summariseSeeds(workspace, entry);
    if (hasCapability(subject, Contextual::capability) && !subject.weights.empty() && !entries.empty())
        std::ranges::transform(cache.model<Contextual>(subject, subject.weights)->layerShapes(),
                               std::back_inserter(layers), &Contextual::LayerShape::name);
}

Table LayerReport::weightTable() const {
    Table table{{"Task", "Seeds", "γ"}};
    for (const Entry& entry : entries) {
        if (entry.weights.empty()) continue;
        while (table.columns.size() < 3 + entry.weights.size())
            table.columns.push_back(layerName(table.columns.size() - 3));
        table.rows.push_back({entry.name, Cell::integer(entry.seeds.size()), spreadCell(entry.gamma)});
        std::ranges::transform(entry.weights, std::back_inserter(table.rows.back()), spreadCell);
    }
    return table;
}

Table LayerReport::scoreTable(const Entry& entry) const {
    const auto cell = [&](const std::string& key) {
        if (!entry.controls.contains(key)) return Cell::figure("");
        return entry.controls.at(key).range() > 0 ? spreadCell(entry.controls.at(key))
                                                  : Cell::real(entry.control(key), 4);
    };
    Table table{{"Reading", scoreTitle(entry.metric), "Untrained"}};
    for (size_t layer = 0; entry.controls.contains(fmt::format("layer_{}", layer)); ++layer)
        table.rows.push_back(
            {layerName(layer), cell(fmt::format("layer_{}", layer)), cell(fmt::format("untrained_layer_{}", layer))});
    table.rows.push_back({entry.reading(), Cell::real(entry.score.mean, 4), cell("untrained")});
    table.rows.push_back({"most frequent label", cell("baseline"), Cell::figure("")});
    return table;
}

std::string LayerReport::weightFinding() const {
    std::vector<const Entry*> mixed;
    double noise = 0;
    for (const Entry& entry : entries) {
        if (entry.weights.empty() || entry.seeds.front().status != Status::Finished || entry.isWithinChance()) continue;
        mixed.push_back(&entry);
        for (const Spread& weight : entry.weights) noise = std::max(noise, weight.range());
    }
    if (mixed.size() < 2) return {};
    const auto [lowest, highest] = std::ranges::minmax(mixed, {}, &Entry::depth);
    std::vector<std::string> differing;
    for (const size_t layer : differingLayers(mixed, noise)) differing.push_back(inQuotes(layerName(layer)));
    if (differing.empty()) return "The tasks' weights differ no more than those of two seeds may, so no pattern shows.";
    std::string finding = fmt::format(
        "The tasks differ in {}; {}. {} leans lowest and {} highest.",
        differing.size() == lowest->weights.size() ? "every layer" : listSome(differing),
        noise > 0 ? fmt::format("seeds differ by up to {:.2f}", noise) : "with one seed each, that may be chance",
        inQuotes(lowest->name), inQuotes(highest->name));
    const auto named = [&](std::string_view start) {
        return std::ranges::find_if(mixed, [&](const Entry* each) { return each->name.starts_with(start); });
    };
    const auto syntax = named(findBuiltinCorpus("builtin:pos")->title);
    const auto sense = std::min(named(findBuiltinCorpus("builtin:supersense")->title), named("Word sense"));
    if (syntax != mixed.end() && sense != mixed.end())
        finding += liesAbove(**sense, **syntax, noise)
                       ? " Sense lies above part of speech, as in the textbook."
                       : " The textbook has sense above part of speech; that does not show here.";
    return finding;
}

std::string LayerReport::scoreFinding(const Entry& entry) const {
    std::vector<std::string> parts;
    const double score = entry.score.mean;
    if (score <= entry.control("baseline")) {
        parts.emplace_back("It does no better than the most frequent label.");
    } else if (entry.isWithinChance()) {
        parts.push_back(
            fmt::format("On so few examples, luck alone can give {}.", entry.format(entry.control("chance"))));
    }
    if (score <= entry.control("untrained") + entry.score.range())
        parts.emplace_back("An untrained model does as well, so this shows nothing that was learned.");
    const std::vector<Spread> alone = layersAlone(entry);
    if (const auto best = std::ranges::max_element(alone, {}, &Spread::mean);
        best != alone.end() && !entry.isWithinChance()) {
        const auto rivals =
            std::ranges::count_if(alone, [&](const Spread& other) { return other.most >= best->least; });
        parts.push_back(
            fmt::format("The best layer alone is {}{}{}.", inQuotes(layerName(best - alone.begin())),
                        rivals > 1 && best->range() > 0 ? ", within the spread of seeds" : "",
                        best->mean >= score && !entry.weights.empty() ? ", and the mix does not beat it" : ""));
    }
    if (entry.seeds.size() > 1)
        parts.push_back(
            fmt::format("Seeds give {} to {}.", entry.format(entry.score.least), entry.format(entry.score.most)));
    return join(parts, " ");
}

Report LayerReport::report(QueryContext& /*context*/) const {
    const auto spread = [](const Spread& each) {
        return Json{{"mean", each.mean}, {"least", each.least}, {"most", each.most}};
    };
    Json tasks = Json::array();
    for (const Entry& entry : entries) {
        Json& own = tasks.emplace_back(Json{{"name", withoutSeed(entry.seeds.front().name)},
                                            {"runs", Json::array()},
                                            {"layer_weights", Json::array()},
                                            {"gamma", spread(entry.gamma)},
                                            {"scored_on", entry.role},
                                            {"metric", entry.metric},
                                            {"score", spread(entry.score)},
                                            {"controls", Json::object()},
                                            {"control_spreads", Json::object()},
                                            {"finding", scoreFinding(entry)}});
        for (const auto& [name, control] : entry.controls) {
            own["controls"][name] = control.mean;
            own["control_spreads"][name] = spread(control);
        }
        for (const Run& run : entry.seeds) own["runs"].push_back(run.id);
        for (const Spread& weight : entry.weights) own["layer_weights"].push_back(spread(weight));
    }
    const Json result{{"layers", layers}, {"tasks", tasks}, {"finding", weightFinding()}};
    Report out{result, entries.empty()
                           ? "No task has been trained on this run. --probe trains three that are built in.\n"
                           : ""};
    if (const Table weights = weightTable(); !weights.rows.empty())
        out.text = weights.toText() + weightFinding() + '\n';
    for (const Entry& entry : entries) {
        if (!entry.role.empty())
            out.text +=
                fmt::format("\n{}, on its {} data\n{}{}\n", entry.name, entry.role == "test" ? "test" : "validation",
                            scoreTable(entry).toText(), scoreFinding(entry));
    }
    return out;
}

const Run& frozenBaseOf(const Run& run, const std::vector<Run>& runs) {
    const auto base = readsFrozenBase(run) && run.parents.contains("base")
                          ? std::ranges::find(runs, run.parents.at("base"), &Run::id)
                          : runs.end();
    if (base == runs.end()) return run;
    const bool replaced = base->isStarter() && !run.isStarter() && run.bases.contains("base") &&
                          !base->weights.ends_with(run.bases.at("base").weights);
    return replaced ? run : *base;
}

std::vector<Run> tasksOn(const Run& subject, const std::vector<Run>& runs) {
    std::vector<Run> tasks;
    std::copy_if(runs.rbegin(), runs.rend(), std::back_inserter(tasks),
                 [&](const Run& run) { return readsFrozenBase(run) && frozenBaseOf(run, runs).id == subject.id; });
    return tasks;
}

std::vector<RunRequest> builtinProbes(const Run& base) {
    // A published transformer is about fifty times slower than a model trained here, so it gets fewer examples.
    const size_t examples = base.summary.parameters > 20'000'000 ? 3000 : 20000;
    std::vector<RunRequest> requests;
    for (const int seed : {1, 2, 3}) {
        for (const std::string source : {"builtin:pos", "builtin:supersense", "builtin:category"}) {
            requests.push_back({.model = "probe",
                                .name = fmt::format("{} seed={}", findBuiltinCorpus(source)->title, seed),
                                .sources = {{"train", source}, {"test", source + "-test"}},
                                .settings = {{"seed", seed}, {"controls", seed == 1}, {"examples", examples}},
                                .parents = {{"base", base.id}}});
        }
    }
    return requests;
}

Signature LayerReport::signature() {
    return {
        "layers", "Show the layer weights and scores of the tasks that were trained on a run.", {}, {runArgument()}};
}

LayerReport::LayerReport(QueryContext& context)
    : LayerReport(context.cache, context.run(), listRunsAndStarters(context.workspace())) {}

}  // namespace lexiscope
