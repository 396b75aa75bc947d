#pragma once

#include <cmath>

#include "core/queries/common/query.h"
#include "core/runs/model_cache.h"
#include "core/runs/plan.h"
#include "core/runs/seeds.h"

namespace lexiscope {

/// What the tasks that were trained on one frozen run make of its layers.
struct LayerReport {
    static Signature signature();
    explicit LayerReport(QueryContext& context);
    Report report(QueryContext& context) const;

    /// Runs that differ only in their seed.
    struct Entry {
        std::string name;
        std::vector<Run> seeds;  ///< Oldest first.
        std::vector<Curves> curves;
        std::vector<Spread> weights;  ///< Empty without a mix.
        Spread gamma;
        std::string role;  ///< Of the scores: "test" once there is one, or else "valid". Empty if there are none.
        std::string metric;
        Spread score;
        /// The scores of "baseline", "chance", "untrained", "layer_N" and "untrained_layer_N".
        std::map<std::string, double> controls;

        /// NaN if it has none of that name.
        double control(const std::string& key) const { return controls.contains(key) ? controls.at(key) : NAN; }
        /// Whether luck could give its score, so that its weights and layers mean nothing.
        bool isWithinChance() const { return score.mean <= control("baseline") || score.mean <= control("chance"); }
        /// The mean layer, by weight.
        double depth() const;
        /// "mix", or the layers that it reads instead.
        std::string reading() const;
        /// A score as a percentage, unless it is a correlation.
        std::string format(double value) const;
    };

    /// `subject` is a base, or a task's run that stands alone.
    LayerReport(ModelCache& cache, const Run& subject, const std::vector<Run>& runs);

    std::vector<std::string> layers;
    std::vector<Entry> entries;

    std::string layerName(size_t layer) const {
        return layer < layers.size() ? layers[layer] : fmt::format("layer {}", layer);
    }
    Table weightTable() const;
    Table scoreTable(const Entry& entry) const;
    /// What the weights show, and what they do not.
    std::string weightFinding() const;
    std::string scoreFinding(const Entry& entry) const;
    Json json() const;
};

/// The base of a task's run if that is among `runs`, or else the run itself.
const Run& subjectOf(const Run& run, const std::vector<Run>& runs);
/// The runs that LayerReport would list, oldest first.
std::vector<Run> tasksOn(const Run& subject, const std::vector<Run>& runs);
/// Probes of a base on the three built-in tasks, with three seeds each. The first seeds come first.
std::vector<RunRequest> builtinProbes(const Run& base);

}  // namespace lexiscope
