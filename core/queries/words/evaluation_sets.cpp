#include "core/queries/words/evaluation_sets.h"

#include "core/base/strings.h"
#include "core/text/builtin.h"

namespace lexiscope {
namespace {

using Kind = EvaluationRequest::Kind;

template <typename Score, typename Set>
VectorEvaluation evaluationOf(const Score& score, const Set& set) {
    VectorEvaluation evaluation{score.json(), score.table(), score.failureTable(), {}, set.warnings};
    evaluation.json["malformed_lines"] = set.malformedLines;
    evaluation.json["warnings"] = set.warnings;
    return evaluation;
}

}  // namespace

Json EvaluationRequest::key(double epoch) const {
    Json result{{kind == Kind::Analogies ? "analogies" : "similarity",
                 source.starts_with(builtinPrefix) ? source : std::filesystem::absolute(source).string()},
                {"epoch", epoch},
                {"restrict-vocab", restriction}};
    if (kind == Kind::Analogies)
        result.update({{"method", methodName(search.method)}, {"keep-query-words", search.keepQueryWords}});
    return result;
}

Path evaluationPath(const std::string& source) {
    if (source == builtinAnalogies().source) return builtinAnalogies().path();
    if (source.starts_with(builtinPrefix))
        throw Error("There is no built-in set {}. There is {}.", inQuotes(source), builtinAnalogies().source);
    return source;
}

Kind evaluationKind(const std::string& source, const std::string& encoding) {
    return holdsRatings(evaluationPath(source), encoding) ? Kind::Similarity : Kind::Analogies;
}

VectorEvaluation evaluateVectors(const WordVectors& vectors, const EvaluationRequest& request,
                                 const Progress& progress) {
    const Path path = evaluationPath(request.source);
    if (request.kind == Kind::Similarity) {
        const SimilaritySet set = readSimilarities(path, request.encoding);
        const SimilarityScore score = scoreSimilarities(vectors, set, request.restriction, progress);
        VectorEvaluation evaluation = evaluationOf(score, set);
        for (const SimilarityScore::Pair& pair : score.pairs) {
            evaluation.failureQueries.push_back(
                fmt::format("{} = {}", asQueryWord(pair.rated.first), asQueryWord(pair.rated.second)));
        }
        return evaluation;
    }
    const AnalogySet set = readAnalogies(path, request.encoding);
    const AnalogyScore score = scoreAnalogies(vectors, set, request.restriction, request.search, progress);
    VectorEvaluation evaluation = evaluationOf(score, set);
    for (const auto& [section, words, answer] : score.failures) {
        evaluation.failureQueries.push_back(fmt::format("{} : {} :: {} : {}", asQueryWord(words[0]),
                                                        asQueryWord(words[1]), asQueryWord(words[2]),
                                                        asQueryWord(words[3])));
    }
    return evaluation;
}

}  // namespace lexiscope
