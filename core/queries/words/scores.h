#pragma once

#include "core/math/statistics.h"
#include "core/queries/words/evaluation_sets.h"

namespace lexiscope {

/// Runs by evaluation sets. Each set is cut down to the items that all the runs cover, so that they sit the same test.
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
        size_t covered;  ///< Of all the set's items.
    };

    struct Set {
        std::string name;
        EvaluationRequest::Kind kind;
        size_t items = 0;
        size_t common = 0;
        std::vector<Entry> entries;  ///< One for each run.
    };

    /// `how` holds all but the kind and the source.
    ScoreTable(const std::vector<Contestant>& runs, const std::vector<std::string>& sources,
               const EvaluationRequest& how, const Progress& progress = {});

    std::vector<std::string> names;
    std::vector<Set> sets;
    Warnings warnings;

    Table table() const;
    /// What is measured, and on how many items.
    std::string caption() const;
    Json json() const;
};

/// The built-in analogies, and the sets that have been downloaded into the workspace.
std::vector<std::string> availableSets(const Path& workspace);
/// The name by which to show one.
std::string setTitle(const std::string& source);

}  // namespace lexiscope
