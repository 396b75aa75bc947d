#pragma once

#include "core/math/statistics.h"
#include "core/queries/common/query.h"
#include "core/text/builtin.h"

namespace lexiscope {

/// The pairs that are scored if none are given.
const Builtin& builtinScoredPairs();

/// Semantic textual similarity (Cer et al. 2017): how well the cosines of sentence pairs follow their given scores.
/// Every method is scored on every pair, and nothing is fitted to the scores.
struct TextualSimilarity {
    struct Method {
        std::string name;
        std::string method;
        int colour;
        std::vector<double> cosines;  ///< One for each pair.
        double unknownShare;
        size_t emptyPairs;  ///< The pairs with a sentence that has no vector, whose cosine counts as 0.
        std::optional<double> spearman;
        std::optional<Interval> interval;
        std::optional<Interval> lead;  ///< Of the difference from TF-IDF, on the same bootstrap samples.
    };

    static Signature signature();
    explicit TextualSimilarity(QueryContext& context);
    Report report(QueryContext& context) const;

    Table table() const;
    /// Returns the pairs, starting with those whose rank by cosine is furthest from their rank by score.
    std::vector<size_t> byDisagreement(const Method& method) const;
    Table tableOfPairs(const Method& method, std::span<const size_t> pairs) const;
    /// Says what was scored and where IDF comes from.
    std::string caption() const;

    std::string set;
    size_t setSize = 0;  ///< The number of pairs before any sampling.
    std::string idfSet;  ///< Empty if IDF is counted over the scored sentences.
    Words sentences;     ///< Pair i is sentences 2i and 2i + 1.
    std::vector<double> scores;
    std::vector<Method> methods;  ///< One for each run, and then TF-IDF.
    Warnings warnings;
};

}  // namespace lexiscope
