#include "core/queries/compare/comparison.h"

#include <QRegularExpression>

#include <cmath>
#include <numeric>
#include <ranges>
#include <set>

#include "core/formats/task_file.h"
#include "core/models/catalogue.h"
#include "core/queries/common/query.h"
#include "core/runs/run_report.h"
#include "core/runs/run_tasks.h"
#include "core/runs/run_text.h"
#include "core/runs/seeds.h"
#include "core/store/corpora.h"
#include "core/store/run_groups.h"

namespace lexiscope {
namespace {

using Entry = Comparison::Entry;

std::string chooseMetric(const std::vector<std::string>& metrics, const std::string& wanted) {
    for (const std::string& name : std::initializer_list<std::string>{
             wanted, "valid/perplexity", "test/perplexity", "valid/masked_loss", "valid/bleu", "valid/f1",
             "valid/pearson", "valid/accuracy", "valid/loss", "train/loss", "train/perplexity"}) {
        if (std::ranges::count(metrics, name) > 0) return name;
    }
    return metrics.empty() ? "valid/perplexity" : metrics.front();
}

/// Fills in the entry's curve. If that is from a sample, the whole text's figure is kept beside it.
void takeCurve(Entry& entry, const Curves& curves, const std::string& metric) {
    const std::string drawn = curveOf(curves, metric);
    if (!curves.contains(drawn)) return;
    entry.curve = curves.at(drawn);
    entry.sampled = drawn != metric;
    if (!entry.sampled || !curves.contains(metric) || curves.at(metric).empty()) return;
    if (entry.curve.size() > 1) {
        entry.whole = curves.at(metric).back();
    } else {  // One point makes no curve, so the exact figure can take its place.
        entry.curve = curves.at(metric);
        entry.sampled = false;
    }
}

/// Records what the run's metric depends on (text, vocabulary, objective), which decides what it is comparable with.
void describeBasis(Entry& entry, Workspace& workspace, const CausalLm* model, const MaskedLm* masked,
                   const std::string& metric) {
    const Run& run = entry.run;
    const std::string role = metric.substr(0, metric.find('/'));
    const bool heldOut = role == "valid" && !run.corpora.contains(role) && run.settings.value("holdout", 0.0) > 0;
    const auto corpus = run.corpora.find(heldOut ? "train" : role);
    std::string text = "no such text";
    if (corpus != run.corpora.end()) {
        const StoredCorpus stored = findCorpus(workspace, corpus->second);
        const double share = role == "test" ? 0 : run.settings.value("holdout", 0.0);
        entry.basis["texts"] = fmt::format("{} {}", stored.hash, share);
        text = heldOut ? fmt::format("{}{:g}% of {}", learnsTask(run) ? "" : "the last ", 100 * share, stored.name)
                       : stored.name;
    }
    entry.scale = text;
    if (hasCapability(run, Labeller::capability)) {
        entry.basis["labels"] = toText(declaredAmong(only(taskFileDeclaration(), {"label-column"}), run.settings));
        if (lowerIsBetter(metric)) entry.basis["objectives"] = run.model;
        return;
    }
    if (metric.ends_with("bleu")) entry.basis["tokens"] = toText(declaredAmong(textDeclaration(), run.settings));
    if (metric.ends_with("bits_per_byte") || metric.ends_with("bleu")) return;
    if (run.weights.empty() && entry.curve.empty()) return;  // The run has not started.
    if (model != nullptr) {
        if (metric == "train/loss")
            entry.basis["objectives"] = run.settings.value("softmax", "") == "sampled" ? "sampled" : "exact";
        entry.basis["vocabularies or tokens"] = std::to_string(model->lexicon().fingerprint());
        entry.scale = fmt::format("{} · {}", text, model->lexicon().describe());
        return;
    }
    entry.basis["vocabularies or tokens"] =
        fmt::format("{} {}", run.summary.vocabulary, toText(declaredAmong(textDeclaration(), run.settings)));
    entry.basis["objectives"] = run.model;
    entry.scale = fmt::format("{} · {} · {}", text, countOf(run.summary.vocabulary, "word"), run.model);
    if (masked != nullptr) {
        entry.basis["vocabularies or tokens"] = std::to_string(masked->tokenizer().fingerprint());
        entry.basis["objectives"] = "masked";
        entry.scale = fmt::format("{} · {}, masked", text, countOf(run.summary.vocabulary, "piece"));
        if (metric.ends_with("perplexity")) return;  // Pseudo-perplexity is independent of training's masking.
    }
    const Family* family = findFamily(run.model);
    for (const std::string& name : family != nullptr ? family->lossSettings : std::vector<std::string>()) {
        const std::string setting = fmt::format(", {} {}", name, settingText(run.settings.value(name, Json())));
        entry.basis["objectives"] += setting;
        entry.scale += setting;
    }
}

/// An n-gram run records no perplexity without held-out text, so its training perplexity is computed here.
void addTrainingPerplexity(ModelCache& cache, const Run& run, Curves& curves, const Progress& progress) {
    if (!hasCapability(run, NgramLm::capability) || !hasRunningText(run) || run.weights.empty() ||
        run.corpora.size() > 1 || run.settings.value("holdout", 0.0) > 0)
        return;
    Workspace workspace(cache.workspace());
    const auto model = cache.model<CausalLm>(run);
    const LmText text = model->lexicon().encode(*loadTrainingData(workspace, run, progress).train);
    if (model->isNormalised())
        curves["train/perplexity"] = {{{text.tokens.size(), 1}, measurePerplexity(*model, text, progress).value()}};
}

std::vector<std::string> differingSettings(const std::vector<Run>& runs) {
    std::vector<std::string> names;
    for (const Run& run : runs) {
        for (const auto& item : run.settings.items()) {
            const auto differs = [&](const Run& other) {
                return other.settings.value(item.key(), item.value()) != item.value();
            };
            if (item.key() != "seed" && item.key() != "revision" && item.key() != "repository" &&
                std::ranges::count(names, item.key()) == 0 && std::ranges::any_of(runs, differs))
                names.push_back(item.key());
        }
    }
    return names;
}

/// Returns the names of the properties in `basis` on which two runs differ.
Words conflicts(const Entry& a, const Entry& b) {
    Words names;
    for (const auto& [name, value] : a.basis) {
        if (b.basis.contains(name) && b.basis.at(name) != value) names.push_back(name);
    }
    return names;
}

auto groupsOf(const std::vector<Comparison::Panel>& panels) {
    return panels | std::views::transform(&Comparison::Panel::groups) | std::views::join;
}

/// Formats the mean, with ± half the range if there are several values.
Cell spread(const std::vector<double>& values, int decimals) {
    if (values.size() < 2) return values.empty() ? Cell::figure("n/a") : Cell::real(values[0], decimals);
    const auto [lowest, highest] = std::ranges::minmax(values);
    const double mean = std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
    if (!std::isfinite(mean)) return Cell::real(mean, decimals);
    return Cell::figure(fmt::format("{:.{}f} ± {:.{}f}", mean, decimals, (highest - lowest) / 2, decimals));
}

}  // namespace

bool differOnlyInSeed(const Run& a, const Run& b) {
    return a.settings.value("seed", Json()) != b.settings.value("seed", Json()) && isSameExperiment(a, b);
}

std::string metricTitle(const std::string& metric) {
    QString title = qString(metric)
                        .replace("valid/", "Validation ")
                        .replace("train/", "Training ")
                        .replace("test/", "Test ")
                        .replace("base/", "Base text ")
                        .replace("pseudo_", "pseudo-")
                        .replace(" bleu", " BLEU")
                        .replace(" f1", " F1")
                        .replace(" pearson", " correlation")
                        .replace("next_sentence", "next-sentence")
                        .replace('_', ' ');
    return (metric.starts_with("ngrams/") ? "Distinct " + title.section('/', 1) + "-grams" : title).toStdString();
}

Comparison::Comparison(ModelCache& cache, const std::vector<Run>& runs, const std::string& wanted,
                       const std::string& testSource, const Progress& progress)
    : differing(differingSettings(runs)) {
    Workspace workspace(cache.workspace());
    std::vector<Curves> curves;
    std::set<std::string> names;
    for (const Run& run : runs) {
        addTrainingPerplexity(cache, run, curves.emplace_back(loadMetrics(workspace, run.id)), progress);
        for (const auto& [name, curve] : curves.back()) {
            const bool sampled = name.starts_with(validationSamplePrefix);
            if (!isLayerDetail(name)) names.insert(sampled ? "valid" + name.substr(name.find('/')) : name);
        }
    }
    metrics.assign(names.begin(), names.end());
    metric = chooseMetric(metrics, wanted);
    const std::string role = metric.substr(0, metric.find('/'));

    if (metric == "train/perplexity" && !names.contains("valid/perplexity"))
        notes.emplace_back(
            "There is no held-out text, so this is the perplexity of the training text. It favours the model that "
            "smooths least, and says nothing about new text.");
    const auto test =
        testSource.empty() ? std::nullopt : std::optional(readSource(workspace.folder(), testSource, {}, progress));

    // Runs that have started come first, because they define the panels that the others join.
    std::vector<size_t> order(runs.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_partition(
        order, [&](size_t i) { return !runs[i].weights.empty() || !curves[i][curveOf(curves[i], metric)].empty(); });
    for (double done = 0; const size_t i : order) {
        progress.step("Loading", done++ / static_cast<double>(runs.size()));
        const Run& run = runs[i];
        const auto last = [&](const std::string& name) {
            return curves[i][name].empty() ? std::nullopt : std::optional(curves[i][name].back().value);
        };
        Entry entry{.run = run,
                    .unknownRate = last(role + "/unknown_rate"),
                    .test = last(learnsTask(run) ? "test" + metric.substr(role.size()) : "test/perplexity"),
                    .testPseudo = last("test/pseudo_perplexity"),
                    .testBits = last("test/bits_per_byte")};
        takeCurve(entry, curves[i], metric);
        if (role == "valid") entry.training = curves[i]["train" + metric.substr(role.size())];
        const bool predicts = hasCapability(run, CausalLm::capability) && !run.weights.empty();
        const auto model = predicts ? cache.model<CausalLm>(run, run.weights) : nullptr;
        const bool fills = hasCapability(run, MaskedLm::capability) && !run.weights.empty();
        const auto masked = fills ? cache.model<MaskedLm>(run, run.weights) : nullptr;
        // A starter's baseline may come without weights, and has the starter's vocabulary.
        const auto lexiconOwner = run.isStarter() && run.parents.contains(baselineRole)
                                      ? cache.model<CausalLm>(findRun(workspace, run.parents.at(baselineRole)))
                                      : model;
        if (lowerIsBetter(metric) || learnsTask(run) || (masked && metric.ends_with("accuracy")))
            describeBasis(entry, workspace, lexiconOwner.get(), masked.get(), metric);
        if (masked) entry.context = fmt::format("up to {} tokens, both sides", masked->limit());
        if (model) entry.context = model->context();
        const bool twoWay = hasCapability(run, TwoWayLm::capability) && !run.weights.empty();
        if (twoWay) entry.context = "its sentence, each way";
        if (test && (twoWay || model || masked)) {
            for (const std::string& doubt : evaluationWarnings(workspace, run, *test, progress)) {
                if (std::ranges::count(notes, doubt) == 0) notes.push_back(doubt);
            }
        }
        if (twoWay && test) {
            entry.test =
                evaluateOnText(workspace, run, *cache.model<TwoWayLm>(run, run.weights), *test, progress).value();
        } else if (model && test) {
            const Perplexity score = evaluateOnText(workspace, run, *model, *test, progress);
            entry.test = score.normalised ? std::optional(score.value()) : std::nullopt;
            entry.testBits = score.bytes > 0 && score.normalised ? std::optional(score.bitsPerByte()) : std::nullopt;
        } else if (masked && !masked->isDemonstration() && test) {
            entry.testPseudo = evaluateOnText(workspace, run, *masked, *test, progress).value();
        } else if ((entry.test || entry.testPseudo) && role != "test") {
            entry.basis["test texts"] = findCorpus(workspace, run.corpora.at("test")).hash;
        }

        const auto comparable = [&](const Group& group) { return conflicts(group.seeds.front(), entry).empty(); };
        auto panel = std::ranges::find_if(
            panels, [&](const Panel& each) { return std::ranges::all_of(each.groups, comparable); });
        if (panel == panels.end()) panel = panels.emplace(panel);
        auto group = std::ranges::find_if(
            panel->groups, [&](const Group& each) { return differOnlyInSeed(run, each.seeds.front().run); });
        if (group == panel->groups.end()) group = panel->groups.emplace(group);
        group->seeds.push_back(std::move(entry));
        const std::string& name = group->seeds.front().run.name;
        group->label =
            group->seeds.size() == 1 ? name : fmt::format("{} × {} seeds", withoutSeed(name), group->seeds.size());
    }
}

std::vector<std::string> Comparison::warnings() const {
    std::vector<std::string> lines = notes;
    if (panels.size() > 1) lines.push_back(whySplit());
    std::vector<std::string> unfinished;
    std::vector<std::string> sampleOnly;
    for (const Group& group : groupsOf(panels)) {
        for (const Entry& seed : group.seeds) {
            if (seed.run.status != Status::Finished && !seed.run.isActive())
                unfinished.push_back(inQuotes(seed.run.name));
            if (seed.sampled && !seed.whole) sampleOnly.push_back(inQuotes(seed.run.name));
        }
    }
    if (!unfinished.empty())
        lines.push_back(fmt::format("Not finished, and counted as far as it got: {}.", join(unfinished, ", ")));
    if (!sampleOnly.empty())
        lines.push_back(
            fmt::format("Scored only on a sample of the validation text so far: {}.", join(sampleOnly, ", ")));
    return lines;
}

bool Comparison::hasSampledCurve() const {
    return std::ranges::any_of(groupsOf(panels),
                               [](const Group& group) { return std::ranges::any_of(group.seeds, &Entry::sampled); });
}

std::string Comparison::whySplit() const {
    std::set<std::string> reasons;
    for (const Panel& panel : panels) {
        for (const Group& group : panels.front().groups) {
            for (const std::string& name : conflicts(group.seeds.front(), panel.groups.front().seeds.front()))
                reasons.insert(name);
        }
    }
    if (panels.size() < 2) return {};
    return fmt::format(
        "These runs have different {}, so their figures cannot share an axis: each would be predicting a different "
        "thing, and fewer symbols are easier to predict.{}",
        join({reasons.begin(), reasons.end()}, " and "),
        std::ranges::count(metrics, "valid/bits_per_byte") > 0 && !metric.ends_with("bits_per_byte")
            ? " Runs on characters and on byte pairs can be compared in bits per byte."
            : "");
}

Comparison::Sweep Comparison::sweepOf(const Panel& panel, const std::string& setting) {
    const auto valueOf = [&](const Group* group) { return group->seeds.front().run.settings.value(setting, Json()); };
    Sweep sweep{setting};
    for (const Group& group : panel.groups) {
        const auto continues = [&](const std::vector<const Group*>& line) {
            Run moved = group.seeds.front().run;
            moved.settings[setting] = valueOf(line.front());
            return valueOf(&group).is_number() && valueOf(line.front()).is_number() &&
                   std::ranges::count(line, valueOf(&group), valueOf) == 0 &&
                   isSameExperiment(moved, line.front()->seeds.front().run);
        };
        const auto line = std::ranges::find_if(sweep.lines, continues);
        (line != sweep.lines.end() ? *line : sweep.lines.emplace_back()).push_back(&group);
    }
    for (std::vector<const Group*>& line : sweep.lines) std::ranges::sort(line, std::less(), valueOf);
    return sweep;
}

std::optional<std::string> Comparison::sweptSetting() const {
    std::optional<std::string> best;
    auto fewestLines = static_cast<size_t>(std::ranges::distance(groupsOf(panels)));
    const size_t groups = fewestLines;
    for (const std::string& setting : differing) {
        size_t lines = 0;
        size_t alone = 0;
        for (const Panel& panel : panels) {
            const Sweep sweep = sweepOf(panel, setting);
            lines += sweep.lines.size();
            alone += std::ranges::count(sweep.lines, size_t{1}, &std::vector<const Group*>::size);
        }
        if (2 * alone >= groups || lines >= fewestLines) continue;
        best = setting;
        fewestLines = lines;
    }
    return best;
}

double Comparison::Group::best(const std::string& name) const {
    double total = 0;
    double count = 0;
    for (const Entry& seed : seeds) {
        if (seed.curve.empty()) continue;
        total += seed.best(name).value;
        ++count;
    }
    return total / count;
}

int Comparison::decimals() const {
    return metric.ends_with("perplexity") || metric.ends_with("bleu") ? 1 : metric.starts_with("ngrams/") ? 0 : 3;
}

Table Comparison::table() const {
    Table result{{"Run", "Author", "Axis", "Best", "At epoch", "Test", "Test pseudo", "Test bits per byte"}};
    result.columns.insert(result.columns.end(), differing.begin(), differing.end());
    result.columns.insert(result.columns.end(), {"Unknown", "Size", "Time", "Context"});

    for (size_t axis = 0; axis < panels.size(); ++axis) {
        for (const Group& group : panels[axis].groups) {
            const Entry& first = group.seeds.front();
            std::vector<Cell>& row =
                result.rows.emplace_back(std::vector<Cell>{group.label, first.run.author, panelName(axis)});
            std::vector<double> best;
            std::vector<double> epochs;
            const auto tested = [&](std::optional<double> Entry::*figure, int places) {
                std::vector<double> values;
                for (const Entry& seed : group.seeds) {
                    if (const std::optional<double> value = seed.*figure) values.push_back(*value);
                }
                return values.empty() ? Cell("") : spread(values, places);
            };
            for (const Entry& seed : group.seeds) {
                if (seed.curve.empty()) continue;
                best.push_back(seed.best(metric).value);
                epochs.push_back(seed.best(metric).position.epoch);
            }
            const bool stepwise = first.run.settings.contains("epochs") && !epochs.empty();
            row.insert(row.end(), {spread(best, decimals()), stepwise ? spread(epochs, 1) : Cell(""),
                                   tested(&Entry::test, learnsTask(first.run) ? decimals() : 1),
                                   tested(&Entry::testPseudo, 1), tested(&Entry::testBits, 3)});
            for (const std::string& name : differing)
                row.emplace_back(settingText(first.run.settings.value(name, Json(""))));
            row.insert(row.end(),
                       {first.unknownRate ? Cell::figure(formatPercent(first.unknownRate)) : Cell(""),
                        Cell::integer(first.run.summary.parameters),
                        Cell::figure(first.run.isActive() ? "training" : formatSeconds(first.run.summary.seconds)),
                        first.context});
        }
    }
    if (panels.size() < 2) result.eraseColumn("Axis");
    for (const char* name : {"Author", "At epoch", "Test", "Test pseudo", "Test bits per byte", "Unknown", "Context"}) {
        const size_t column = std::ranges::find(result.columns, name) - result.columns.begin();
        if (std::ranges::all_of(result.rows, [&](const auto& row) { return row[column].text.empty(); }))
            result.eraseColumn(name);
    }
    return result;
}

Table Comparison::points() const {
    Curves curves;
    for (const Group& group : groupsOf(panels)) {
        for (const Entry& seed : group.seeds)
            curves[fmt::format("{} ({}){}", seed.run.name, shortId(seed.run), seed.sampled ? ", on a sample" : "")] =
                seed.curve;
    }
    Table result = metricsTable(curves);
    result.columns.front() = "Run";
    return result;
}

std::string Comparison::caption(Workspace& workspace) const {
    std::vector<std::string> lines;
    for (const Group& group : groupsOf(panels)) {
        std::vector<Run> seeds(group.seeds.size());
        std::ranges::transform(group.seeds, seeds.begin(), &Entry::run);
        lines.push_back(group.label + ": " + recipeOf(workspace, seeds));
    }
    if (hasSampledCurve())
        lines.emplace_back(
            "Validation curves are from a fixed sample of the text, and a finished run's best value is from all of "
            "it.");
    return join(lines, "\n");
}

}  // namespace lexiscope
