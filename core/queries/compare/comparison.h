#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/queries/compare/disagreement.h"
#include "core/runs/model_cache.h"
#include "core/store/metrics.h"

namespace lexiscope {

/// Runs side by side on one metric. Figures share an axis only if they measure the same thing.
struct Comparison {
    struct Entry {
        Run run;
        std::vector<MetricPoint> curve;     ///< Empty if the run lacks the metric.
        std::vector<MetricPoint> training;  ///< The same measure on the training text, if that is another curve.
        std::map<std::string, std::string>
            basis;          ///< What must be equal for figures to be comparable, by its name in words.
        std::string scale;  ///< That basis, described.
        std::string context;
        std::optional<double> unknownRate;
        std::optional<double> test;
        std::optional<double> testPseudo;
        std::optional<double> testBits;  ///< For each byte.
    };
    /// Runs that differ only in their seed.
    struct Group {
        std::string label;
        std::vector<Entry> seeds;

        /// The mean of the seeds' best values of the named metric: the one figure for the group. NaN without a curve.
        double best(const std::string& name) const;
    };
    struct Panel {
        std::vector<Group> groups;
        bool admits(const Entry& entry) const;
    };

    /// `wanted` may be empty or one that no run has; the most telling one is then chosen.
    /// With a `testSource`, the language models are scored on it.
    Comparison(ModelCache& cache, const std::vector<Run>& runs, const std::string& wanted,
               const std::string& testSource = {}, const Progress& progress = {});

    std::string metric;
    std::vector<std::string> metrics;  ///< All that any of the runs has.
    std::vector<Panel> panels;
    std::vector<std::string> differing;  ///< Settings other than the seed.
    Warnings notes;                      ///< On the texts that the figures come from.

    static std::string panelName(size_t index) {
        return index < 26 ? std::string(1, static_cast<char>('A' + index)) : std::to_string(index + 1);
    }
    /// The names of the parts of their bases on which two runs differ.
    static std::vector<std::string> conflicts(const Entry& a, const Entry& b);

    /// Why there is more than one panel, or nothing.
    std::string whySplit() const;
    /// That, which runs ended early, and the notes.
    std::vector<std::string> warnings() const;
    /// The only setting that differs, if there is just one and it is a number.
    std::optional<std::string> sweptSetting() const;
    /// The decimals with which the metric's figures are shown.
    int decimals() const;

    /// Only the settings that differ, with the best value and where it was reached.
    Table table() const;
    /// Every point of every curve.
    Table points() const;
    /// The data, settings and seeds, for a figure's caption.
    std::string caption(Workspace& workspace) const;
};

/// Where two language models differ most on the first one's validation text.
std::vector<Disagreement> disagreementsOf(ModelCache& cache, const Run& first, const Run& second, size_t count,
                                          const Progress& progress = {});

/// Whether a comparison puts the two in one group.
bool differOnlyInSeed(const Run& a, const Run& b);

/// "Validation perplexity" for "valid/perplexity".
std::string metricTitle(const std::string& metric);

}  // namespace lexiscope
