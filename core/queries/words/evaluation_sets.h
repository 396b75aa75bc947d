#pragma once

#include <string>
#include <vector>

#include "core/queries/words/similarity.h"
#include "core/queries/words/word_scores.h"

namespace lexiscope {

struct EvaluationRequest {
    enum class Kind { Analogies, Similarity };

    Kind kind = Kind::Analogies;
    std::string source;  ///< A file, or "builtin:analogies".
    std::string encoding = "utf-8";
    size_t restriction = usualRestriction;
    SearchOptions search;

    /// Returns the key under which the score of a snapshot is stored with its run.
    Json key(double epoch) const;
};

/// The result of an evaluation, as JSON and as tables.
struct VectorEvaluation {
    Json json;
    Table scores;
    Table failures;
    std::vector<std::string> failureQueries;  ///< For each row of `failures`, a query that shows it.
    Warnings warnings;
};

Path evaluationPath(const std::string& source);
/// Returns whether a source holds analogies or similarity ratings.
EvaluationRequest::Kind evaluationKind(const std::string& source, const std::string& encoding = "utf-8");

VectorEvaluation evaluateVectors(const WordVectors& vectors, const EvaluationRequest& request,
                                 const Progress& progress = {});

}  // namespace lexiscope
