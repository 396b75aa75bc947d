#include "core/queries/words/search.h"

#include "core/queries/words/counts.h"

namespace lexiscope {

Signature DocumentRanking::signature() {
    return {"search",
            "Rank a TF-IDF run's documents for a text.",
            {DocumentSearch::capability},
            {runArgument(), {"TEXT", "The words to look for."}},
            {topKOption(), epochOption()}};
}

DocumentRanking::DocumentRanking(QueryContext& context) {
    const auto model = context.model<DocumentSearch>();
    documents = searchDocuments(*context.trainingText(), *context.model<WordVectors>(), *model, context.argument(),
                                context.options.count("k"));
}

Report DocumentRanking::report(QueryContext& /*context*/) const {
    return {{{"results", documents.toJson()}}, documents.toText()};
}

}  // namespace lexiscope
