#pragma once

#include "core/math/statistics.h"
#include "core/queries/words/evaluation_sets.h"

namespace lexiscope {

/// The score of each run on each evaluation set. For a fair comparison, only items that all runs cover are used.
struct ScoreTable {
    static Signature signature();
    explicit ScoreTable(QueryContext& context);
    Report report(QueryContext& context) const;

    struct Contestant {
        std::string name;
        std::shared_ptr<const WordVectors> vectors;
    };

    struct Entry {
        std::optional<double> score;
        std::optional<Interval> interval;
        size_t covered;  ///< The number of the set's items that this run covers.
    };

    struct Set {
        std::string name;
        EvaluationRequest::Kind kind;
        size_t items = 0;
        size_t common = 0;
        std::vector<Entry> entries;  ///< One for each run.
    };

    /// The kind and source of `how` are ignored.
    ScoreTable(const std::vector<Contestant>& runs, const std::vector<std::string>& sources,
               const EvaluationRequest& how, const Progress& progress = {});

    std::vector<std::string> names;
    std::vector<Set> sets;
    Warnings warnings;

    Table table() const;
    /// Describes what is measured, and on how many items.
    std::string caption() const;
};

/// Returns the built-in analogies, and the sets that have been downloaded into the workspace.
std::vector<std::string> availableSets(const Path& workspace);
/// Returns the display name of an evaluation set.
std::string setTitle(const std::string& source);

}  // namespace lexiscope
