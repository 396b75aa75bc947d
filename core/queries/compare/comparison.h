#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/queries/compare/disagreement.h"
#include "core/store/metrics.h"

namespace lexiscope {

/// Runs side by side on one metric. Figures share an axis only if they measure the same thing.
struct Comparison {
    struct Entry {
        Run run;
        std::vector<MetricPoint> curve;     ///< Empty if the run lacks the metric.
        std::vector<MetricPoint> training;  ///< The same metric on the training set, if `curve` is for validation.
        std::map<std::string, std::string> basis;  ///< The properties that comparable runs must share, by name.
        std::string scale;                         ///< A description of `basis`, for the axis.
        std::string context;
        std::optional<double> unknownRate;
        std::optional<double> test;
        std::optional<double> testPseudo;
        std::optional<double> testBits;    ///< Bits per byte.
        bool sampled = false;              ///< Whether `curve` was measured on a sample of the validation text.
        std::optional<MetricPoint> whole;  ///< For a sampled curve, the best snapshot's figure on the whole text.

        /// Returns the figure that stands for the run. `curve` must not be empty.
        MetricPoint best(const std::string& name) const { return whole ? *whole : bestPoint(name, curve); }
    };
    /// Runs that differ only in their seed.
    struct Group {
        std::string label;
        std::vector<Entry> seeds;

        /// Returns the mean over seeds of each seed's best value of the metric, or NaN if there is no curve.
        double best(const std::string& name) const;
    };
    struct Panel {
        std::vector<Group> groups;
    };

    /// The groups of a panel, arranged for a plot against one numeric setting.
    struct Sweep {
        std::string setting;
        /// Each list holds groups that differ only in the setting, in rising order. A list of one is no part of a
        /// sweep.
        std::vector<std::vector<const Group*>> lines;
    };

    /// If no run has the metric `wanted`, the most informative available metric is chosen. If `testSource` is given,
    /// the language models are also scored on that text.
    Comparison(ModelCache& cache, const std::vector<Run>& runs, const std::string& wanted,
               const std::string& testSource = {}, const Progress& progress = {});

    std::string metric;
    std::vector<std::string> metrics;  ///< Every metric that any of the runs has.
    std::vector<Panel> panels;
    std::vector<std::string> differing;  ///< The settings that differ, apart from the seed.
    Warnings notes;                      ///< Caveats about the evaluation texts.

    static std::string panelName(size_t index) {
        return index < 26 ? std::string(1, static_cast<char>('A' + index)) : std::to_string(index + 1);
    }

    /// Whether any curve was measured on a sample of the validation text.
    bool hasSampledCurve() const;
    /// Explains why there is more than one panel, or returns an empty string.
    std::string whySplit() const;
    /// Returns the notes, whySplit(), and a list of the runs that ended early or have only a sample's figure.
    std::vector<std::string> warnings() const;
    /// Returns the numeric setting along which most runs form sweeps, if over half of them do.
    std::optional<std::string> sweptSetting() const;
    static Sweep sweepOf(const Panel& panel, const std::string& setting);
    /// Returns the number of decimals with which to show the metric.
    int decimals() const;

    /// Returns a row for each group, with its best value, that value's epoch, and the settings that differ.
    Table table() const;
    /// Returns every point of every curve.
    Table points() const;
    /// Describes the data, settings and seeds, for a figure's caption.
    std::string caption(Workspace& workspace) const;
};

bool differOnlyInSeed(const Run& a, const Run& b);

/// Returns, for example, "Validation perplexity" for "valid/perplexity".
std::string metricTitle(const std::string& metric);

}  // namespace lexiscope
