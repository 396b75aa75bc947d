#pragma once

#include "core/formats/minimal_pairs.h"
#include "core/math/statistics.h"
#include "core/queries/common/query.h"

namespace lexiscope {

/// Declares --minimal-pairs and --pairs.
Declaration minimalPairOptions();
/// Returns the built-in pairs, and then those that were downloaded into the workspace.
Words availableMinimalPairs(const Path& workspace);

/// How often a language model gives the grammatical sentence of a pair the higher score. The score is the log
/// probability; for a masked model the pseudo-log-likelihood; and for ELMo the mean of its two directions.
struct MinimalPairScores {
    struct Judged {
        MinimalPair pair;
        double margin;  ///< The good sentence's score less the bad one's, in bits. It is exactly 0 for a tie.
        bool hasUnknown;
    };
    struct Tally {
        std::string name;
        size_t pairs = 0;
        size_t right = 0;
        size_t ties = 0;
        size_t withUnknown = 0;

        /// A tie counts as half right.
        double credit() const { return static_cast<double>(right) + static_cast<double>(ties) / 2; }
        double accuracy() const { return credit() / static_cast<double>(pairs); }
        double unknownShare() const { return static_cast<double>(withUnknown) / static_cast<double>(pairs); }
        Interval interval() const { return wilsonInterval(credit(), pairs); }
        Json json() const;
    };

    /// Reads the options of minimalPairOptions() and --encoding.
    explicit MinimalPairScores(QueryContext& context);

    Report report() const;
    /// Returns the total, and then a row for each phenomenon.
    Table table() const;
    /// Returns the pairs that the model does not get right, the worst first. An empty phenomenon stands for all.
    Table failures(const std::string& phenomenon = {}) const;

    std::vector<Judged> judged;
    Tally total{"All"};
    std::vector<Tally> groups;
    Warnings warnings;
};

}  // namespace lexiscope
