#include "core/runs/seeds.h"

#include <algorithm>
#include <numeric>

#include "core/base/strings.h"
#include "core/eval/task_scores.h"
#include "core/runs/models.h"
#include "core/store/snapshots.h"

namespace lexiscope {

std::optional<double> valueAt(const Curves& curves, const std::string& name, uint64_t step) {
    if (!curves.contains(name)) return std::nullopt;
    const std::vector<MetricPoint>& curve = curves.at(name);
    const auto after =
        std::ranges::upper_bound(curve, step, {}, [](const MetricPoint& point) { return point.position.step; });
    return after == curve.begin() ? std::nullopt : std::optional((after - 1)->value);
}

uint64_t chosenStep(Workspace& workspace, const Run& run) {
    const std::vector<StoredSnapshot> snapshots = listSnapshots(workspace, run.id);
    return snapshots.empty() ? run.summary.chosenStep : chosenSnapshot(snapshots).position.step;
}

bool isSameExperiment(const Run& a, const Run& b) {
    if (a.model != b.model || a.corpora != b.corpora || a.bases != b.bases || a.author != b.author) return false;
    Json settings = completeSettings(b);
    for (const char* free : {"seed", "controls"}) {
        if (a.settings.contains(free)) settings[free] = a.settings[free];
    }
    return completeSettings(a) == settings;
}

std::string mainMetric(const Curves& curves) {
    TaskScore kinds;
    for (const auto& [name, curve] : curves) kinds.figures[name.substr(name.find('/') + 1)] = 0;
    return kinds.metric();
}

std::string formatScore(const std::string& metric, double value) {
    return metric == "pearson" ? fmt::format("{:.3f}", value) : formatPercent(value);
}

std::optional<LearnedScalarMix> learnedScalarMix(Workspace& workspace, const Run& run, const Curves& curves) {
    const uint64_t step = curves.contains("mix/gamma") ? chosenStep(workspace, run) : 0;
    const auto gamma = valueAt(curves, "mix/gamma", step);
    if (!gamma) return std::nullopt;
    LearnedScalarMix mix{{}, *gamma};
    while (const auto weight = valueAt(curves, fmt::format("mix/layer_{}", mix.weights.size()), step))
        mix.weights.push_back(*weight);
    return mix;
}

Spread Spread::of(const std::vector<double>& values) {
    if (values.empty()) return {};
    return {std::reduce(values.begin(), values.end()) / static_cast<double>(values.size()), std::ranges::min(values),
            std::ranges::max(values)};
}

Cell spreadCell(const Spread& spread) {
    return spread.range() > 0 ? Cell::figure(fmt::format("{:.3f} ± {:.3f}", spread.mean, spread.range() / 2))
                              : Cell::real(spread.mean, 3);
}

}  // namespace lexiscope
