#pragma once

#include "core/queries/common/query.h"
#include "core/runs/plan.h"
#include "core/runs/seeds.h"
#include "core/store/corpora.h"

namespace lexiscope {

/// The gain from pretraining and the catastrophic forgetting, over the runs that share a run's model, base and data.
struct TuningReport {
    static Signature signature();
    explicit TuningReport(QueryContext& context);
    Report report(QueryContext& context) const;

    static constexpr std::array<const char*, 3> regimeNames{"from scratch", "frozen", "fine-tuned"};

    /// The scores at one number of labels.
    struct Row {
        std::array<Spread, 3> scores;
        std::array<size_t, 3> seeds{};
        double majority = NAN;
        double chance = NAN;  ///< A score that random predictions seldom exceed.
        double tfIdf = NAN;
    };
    struct Forgetting {
        Run run;
        std::string methods;  ///< "all three methods", "no method", or the names of the methods used.
        std::vector<MetricPoint> perplexity;
    };

    TuningReport(Workspace& workspace, const Run& subject, const std::vector<Run>& runs);

    std::string metric;
    std::string role;  ///< The split that was scored: "test" or "valid".
    std::map<size_t, Row> rows;
    size_t pending = 0;                  ///< The number of related runs that are queued or training.
    std::vector<Forgetting> forgetting;  ///< The subject's curve comes first, if it has one.
    std::vector<std::string> chain;

    Table table() const;
    std::string finding() const;
    Table forgettingTable() const;
};

/// Returns the lineage of a run, from its first base to itself. Each name comes with its model and data.
std::vector<std::string> chainOf(const Run& run, const std::vector<Run>& runs,
                                 const std::vector<StoredCorpus>& corpora);

constexpr const char* usualLabelCounts = "100,500,2000";
Setting seedsOption();
/// Returns runs of the task from scratch, frozen and fine-tuned, for each label count (0 is all) and seed.
std::vector<RunRequest> pretrainingStudy(Workspace& workspace, const Run& run, std::string_view counts, size_t seeds);
/// Returns the run without ULMFiT's discriminative learning rates, slanted triangular schedule and gradual unfreezing;
/// or, if it lacks any of the three, with all of them.
RunRequest oppositeMethods(const Run& run);

}  // namespace lexiscope
