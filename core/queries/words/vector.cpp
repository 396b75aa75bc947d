#include "core/queries/words/vector.h"

#include <fmt/ranges.h>

#include "core/eval/word_query.h"

namespace lexiscope {

Signature WordVector::signature() {
    return {"vector",
            "Print a word's vector.",
            {WordVectors::capability},
            {runArgument(), {"WORD", "One word."}},
            {epochOption()}};
}

WordVector::WordVector(QueryContext& context) {
    const auto vectors = context.model<WordVectors>();
    const WordId id = requireWord(*vectors, context.argument());
    word = vectors->word(id);
    unseen = WordVectors::isComposed(id);
    vector = vectors->vector(id);
}

Report WordVector::report(QueryContext& /*context*/) const {
    return {.json = {{"word", word}, {"unseen", unseen}, {"vector", vector}},
            .text = fmt::format("{}\n", fmt::join(vector, " ")),
            .compact = true};
}

}  // namespace lexiscope
