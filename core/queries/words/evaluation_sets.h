#pragma once

#include <string>
#include <vector>

#include "core/queries/words/similarity.h"
#include "core/queries/words/word_scores.h"
#include "core/store/runs.h"

namespace lexiscope {

struct EvaluationRequest {
    enum class Kind { Analogies, Similarity };

    Kind kind = Kind::Analogies;
    std::string source;  ///< A file, or "builtin:analogies".
    std::string encoding = "utf-8";
    size_t restriction = usualRestriction;
    SearchOptions search;
};

/// A score in the forms that the front ends show.
struct VectorEvaluation {
    Json json;
    Table scores;
    Table failures;
    std::vector<std::string> failureQueries;  ///< For each row of `failures`, a query that shows it.
    Warnings warnings;
};

Path evaluationPath(const std::string& source);
/// The kind of set that a source holds.
EvaluationRequest::Kind evaluationKind(const std::string& source, const std::string& encoding = "utf-8");

VectorEvaluation evaluateVectors(const WordVectors& vectors, const EvaluationRequest& request,
                                 const Progress& progress = {});

/// Keeps the score of the run's snapshot at that epoch in the workspace.
void storeEvaluation(Workspace& workspace, const Run& run, double epoch, const EvaluationRequest& request,
                     const VectorEvaluation& evaluation);

}  // namespace lexiscope
