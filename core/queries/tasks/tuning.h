// What pretraining bought a tuned run, and what tuning cost its base.
#pragma once

#include "core/queries/common/query.h"
#include "core/runs/plan.h"
#include "core/runs/seeds.h"
#include "core/store/corpora.h"

namespace lexiscope {

/// From the runs that share a tuned run's model, base and data.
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
        double chance = NAN;  ///< What luck alone seldom passes.
        double tfIdf = NAN;
    };
    struct Forgetting {
        Run run;
        std::string methods;  ///< "all three methods", "no method", or those that it has.
        std::vector<MetricPoint> perplexity;
    };

    TuningReport(Workspace& workspace, const Run& subject, const std::vector<Run>& runs);

    std::string metric;
    std::string role;  ///< Of the scores: "test" or "valid".
    std::map<size_t, Row> rows;
    size_t pending = 0;                  ///< Such runs that are yet to finish.
    std::vector<Forgetting> forgetting;  ///< The subject's first, if it has any.
    std::vector<std::string> chain;

    Table table() const;
    std::string finding() const;
    Table forgettingTable() const;
    Json json() const;
};

/// The names of the runs on which a run stands, from the first to itself, each with its model and data.
std::vector<std::string> chainOf(const Run& run, const std::vector<Run>& runs,
                                 const std::vector<StoredCorpus>& corpora);

constexpr const char* usualLabelCounts = "100,500,2000";
Setting seedsOption();
/// The run's task from scratch, frozen and fine-tuned, at each of the counts and with each seed. 0 is all labels.
std::vector<RunRequest> pretrainingStudy(Workspace& workspace, const Run& run, std::string_view counts, size_t seeds);
/// The same run without discriminative rates, slanted triangle and gradual unfreezing; or, if it has not all, with
/// them.
RunRequest oppositeMethods(const Run& run);

}  // namespace lexiscope
