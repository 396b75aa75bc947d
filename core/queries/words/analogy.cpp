#include "core/queries/words/analogy.h"

namespace lexiscope {

Signature Analogy::signature() {
    return {"analogy",
            "List the words nearest to a sum of words.",
            {WordVectors::capability},
            {runArgument(), {"QUERY", R"(A word, a sum such as "king - man + woman", or "man : king :: woman : ?".)"}},
            Declaration{topKOption(), textOption("expect", "Also give this word's rank."), epochOption()} +
                methodOptions()};
}

Analogy::Analogy(QueryContext& context) : Analogy(context, chosenSearch(context.options, context.options.count("k"))) {
    text = context.request.exploring ? queryOrExample(*space.vectors, context.argument()) : context.argument();
    context.request.arguments = {text};
    query = parseWordQuery(*space.vectors, text);
    if (context.has("expect")) query.expected = requireWord(*space.vectors, context.options.text("expect"));
    answers = search(*space.vectors, query, options);
}

Signature Neighbors::signature() {
    return {"neighbors",
            "List the words nearest to a word.",
            {WordVectors::capability},
            {runArgument(), {"WORD", "One word. A subword model also takes a word that it has never seen."}},
            {topKOption(), epochOption()}};
}

Neighbors::Neighbors(QueryContext& context) : Analogy(context, {.count = context.options.count("k")}) {
    query.terms = {{requireWord(*space.vectors, context.argument()), 1}};
    answers = search(*space.vectors, query, options);
}

Report Analogy::report(QueryContext& /*context*/) const {
    const WordVectors& vectors = *space.vectors;
    const auto entry = [&](const Neighbour& neighbour) {
        const auto count = vectors.count(neighbour.word);
        return Json{{"word", vectors.word(neighbour.word)},
                    {"score", neighbour.score},
                    {"count", count ? Json(*count) : Json()}};
    };
    Report out{{{"results", Json::array()},
                {"method", methodName(options.method)},
                {"query_words_kept", options.keepQueryWords}}};
    Table table{{"Word", options.method == Method::CosMul ? "3CosMul" : "Cosine", "Count"}};
    for (const Neighbour& neighbour : answers.best) {
        out.json["results"].push_back(entry(neighbour));
        const auto count = vectors.count(neighbour.word);
        table.rows.push_back({std::string(vectors.word(neighbour.word)), Cell::real(neighbour.score, 4),
                              count ? Cell::integer(*count) : Cell::figure("n/a")});
    }
    out.text = table.toText();
    if (const Words unseen = unseenWords(vectors, query); !unseen.empty()) {
        out.json["unseen"] = unseen;
        out.text += fmt::format("Not in the vocabulary, and made from n-grams: {}.\n", join(unseen, ", "));
    }
    if (const auto& expected = answers.expected) {
        out.json["expected"] = entry(expected->found);
        out.json["expected"]["rank"] = expected->rank;
        out.text += fmt::format("{} has rank {}, with {:.4f}.\n", inQuotes(vectors.word(expected->found.word)),
                                withCommas(expected->rank), expected->found.score);
    }
    if (query.terms.size() > 1 && !options.keepQueryWords) {
        out.text += "The query's words are left out";
        out.text += answers.hiddenWinner ? fmt::format("; with them, {} comes first.\n",
                                                       inQuotes(vectors.word(answers.hiddenWinner->word)))
                                         : ".\n";
        if (answers.hiddenWinner) out.json["first_if_kept"] = entry(*answers.hiddenWinner);
    }
    return out;
}

}  // namespace lexiscope
