#pragma once

#include "core/queries/inside/head_scores.h"
#include "core/queries/inside/prediction_input.h"

namespace lexiscope {

/// The head finder: it scores every head on repeated random tokens, or on the dependencies of a treebank.
struct HeadFinder {
    struct Ranking {
        std::vector<double> byHead;  ///< Layer by layer.
        double baseline;
        std::string baselineName;
        std::string relation;  ///< Empty unless the scores are from a treebank.
    };
    struct Moment {
        Position position;
        std::vector<double> byHead;
    };

    static Signature signature();
    explicit HeadFinder(QueryContext& context);
    Report report(QueryContext& context) const;

    /// Returns the scores, for a treebank those of one relation. Throws if the treebank has no such relation.
    Ranking ranking(const std::string& relation) const;
    Head headAt(size_t index) const { return {index / shape.heads, index % shape.heads}; }
    /// Returns the indices of the heads, the best first.
    static std::vector<size_t> bestFirst(const Ranking& ranking);
    /// Returns the relations, the most frequent first.
    Words relationNames() const;
    /// Returns each relation's best head beside the best fixed offset, in the order of relationNames().
    Table relationTable() const;
    Table historyTable() const;

    Attention::Shape shape{};
    std::optional<RepeatScores> repeats;
    std::optional<RelationScores> treebank;
    std::vector<Moment> history;  ///< With --over-snapshots, the scores at each snapshot.
    std::string notice;
};

}  // namespace lexiscope
