#pragma once

#include <cmath>

#include "core/queries/common/query.h"
#include "core/runs/model_cache.h"
#include "core/runs/plan.h"
#include "core/runs/seeds.h"

namespace lexiscope {

/// The scalar mix weights and scores of the probes and other task models that were trained on one frozen run.
struct LayerReport {
    static Signature signature();
    explicit LayerReport(QueryContext& context);
    Report report(QueryContext& context) const;

    /// Runs that differ only in their seed.
    struct Entry {
        std::string name;        ///< The runs' name without the seed, and with the task if the name does not say it.
        std::vector<Run> seeds;  ///< Oldest first.
        std::vector<Curves> curves;
        std::vector<Spread> weights;  ///< The scalar mix's weight for each layer; empty without a mix.
        Spread gamma;
        std::string role;  ///< The split that was scored: "test" if available, or else "valid", or empty.
        std::string metric;
        Spread score;
        /// The scores of "baseline", "chance", "untrained", "layer_N" and "untrained_layer_N".
        std::map<std::string, Spread> controls;

        /// Returns a control's score, or NaN if there is no such control.
        double control(const std::string& key) const { return controls.contains(key) ? controls.at(key).mean : NAN; }
        /// Returns whether luck could give the score, in which case the layer weights mean nothing.
        bool isWithinChance() const;
        /// Returns the mix's centre of gravity: the weighted mean of the layer indices.
        double depth() const;
        /// Returns "mix", or the layers that the task model reads instead.
        std::string reading() const;
        /// Formats a score as a percentage, unless it is a correlation.
        std::string format(double value) const;
    };

    /// Reports on the chosen run's frozen base if it has one, and otherwise on the run itself.
    LayerReport(ModelCache& cache, const Run& chosen, const std::vector<Run>& runs);

    std::vector<std::string> layers;
    std::vector<Entry> entries;

    std::string layerName(size_t layer) const {
        return layer < layers.size() ? layers[layer] : fmt::format("layer {}", layer);
    }
    Table weightTable() const;
    Table scoreTable(const Entry& entry) const;
    /// Says in which layers the tasks' weights differ by more than their seeds do.
    std::string weightFinding() const;
    std::string scoreFinding(const Entry& entry) const;
};

/// Returns the frozen base of a task model's run if it is among `runs`, or else the run itself. A starter model
/// counts only if it has the weights that the task was trained on, which a later release may have replaced.
const Run& frozenBaseOf(const Run& run, const std::vector<Run>& runs);
/// Returns the runs that LayerReport considers, oldest first.
std::vector<Run> tasksOn(const Run& subject, const std::vector<Run>& runs);
/// Returns probes of a base model on the three built-in tasks, with three seeds each, ordered by seed.
std::vector<RunRequest> builtinProbes(const Run& base);

}  // namespace lexiscope
