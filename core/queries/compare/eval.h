#pragma once

#include "core/queries/common/query.h"
#include "core/queries/knowledge/minimal_pair_scores.h"
#include "core/queries/words/evaluation_sets.h"

namespace lexiscope {

/// A run's score on an evaluation set, a text or a task. The score is also kept with the run.
struct Evaluation {
    static Signature signature();
    explicit Evaluation(QueryContext& context);
    Report report(QueryContext& context) const;

    Report summary;
    std::optional<VectorEvaluation> vectors;  ///< For analogies and rated pairs.
    std::optional<MinimalPairScores> minimalPairs;
    bool analogies;
    double epoch = 0;  ///< The epoch of the word vectors that were scored.

private:
    void scoreVectors(QueryContext& context);
};

}  // namespace lexiscope
