#include "core/queries/words/similarity.h"

#include "core/queries/words/word_space.h"

namespace lexiscope {
namespace {

WordGroup groupAskedFor(QueryContext& context) {
    const auto vectors = context.model<WordVectors>();
    Words words = chosenWords(context, context.request.arguments);
    if (context.has("near")) {
        const std::string near = queryOrExample(*vectors, context.options.text("near"));
        context.request.given["near"] = near;
        for (const WordId word : wordsMeant(*vectors, near, 10)) words.emplace_back(vectors->word(word));
    }
    return {*vectors, words};
}

}  // namespace

Signature Similarity::signature() {
    return {"similarity",
            "Print the cosines between some words, and the odd one out.",
            {WordVectors::capability},
            {runArgument(), {"WORD", "A word.", false, true}},
            listFileOptions() +
                Declaration{textOption("near", "Add the words of this query and their neighbours, ten in all."),
                            epochOption()}};
}

Similarity::Similarity(QueryContext& context)
    : group(groupAskedFor(context)), found(*context.model<WordVectors>(), group) {}

Report Similarity::report(QueryContext& /*context*/) const {
    const auto odd = found.oddOneOut();
    return {{{"words", found.names},
             {"cosines", rowsOf(found.cosines, found.names.size())},
             {"to_mean", found.toMean},
             {"odd_one_out", odd ? Json(found.names[*odd]) : Json()}},
            found.table().toText() + found.finding() + '\n',
            warningIfAny(group.warning())};
}

}  // namespace lexiscope
