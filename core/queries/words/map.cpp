#include "core/queries/words/map.h"

namespace lexiscope {
namespace {

constexpr std::array axisOptions{"x-axis", "y-axis"};

std::string exampleAxis(const WordVectors& vectors, size_t axis) {
    const auto [plus, minus] = axis == 0 ? std::pair("she", "he") : std::pair("good", "bad");
    return vectors.find(plus) && vectors.find(minus) ? fmt::format("{} − {}", plus, minus)
                                                     : asQueryWord(vectors.word(std::min(axis, vectors.size() - 1)));
}

}  // namespace

Signature MapQuery::signature() {
    return {"map",
            "Project word vectors onto a plane, and print their coordinates.",
            {WordVectors::capability},
            {runArgument(), {"QUERY", "A word or a sum of words to show.", false}},
            Declaration{
                choiceOption(
                    "projection", mapKindNames,
                    "The analogy's plane, PCA near the query, PCA of all words, t-SNE, UMAP, or axes of your own."),
                countOption("words", static_cast<int64_t>(MapRequest().words),
                            "How many of the most frequent words to show.", 1),
                textOption("list", "Show only these words, given between commas."),
                textOption("x-axis", "A sum such as \"she - he\"; x is each word's cosine to it."),
                textOption("y-axis", "A sum to which y is each word's cosine."),
                countOption("seed", 1, "The random seed of t-SNE and UMAP.", 0, UINT32_MAX),
                countOption("perplexity", static_cast<int64_t>(MapRequest().perplexity),
                            "t-SNE's perplexity, which is about the number of neighbours that it keeps near each word.",
                            2, 100),
                countOption("neighbors", static_cast<int64_t>(MapRequest().neighbours),
                            "The number of neighbours that UMAP keeps near each word.", 3, 200),
                countOption("clusters", 0, "Also group the words into this many clusters, by k-means.", 0, 100),
                countOption("k", 10, "How many of the query's answers the map must include.", 1), epochOption()} +
                methodOptions() + listFileOptions(),
            {switchOption("csv", "Print CSV instead of a table.")}};
}

MapQuery::MapQuery(QueryContext& context, const OnFrame& onFrame)
    : space(context, context.run()),
      final(context.cache.model<WordVectors>(context.run(), chosenSnapshot(space.snapshots.all).weights)) {
    const Settings& options = context.options;
    const bool exploring = context.request.exploring;
    request = {!context.has("projection") && context.has("x-axis") ? MapKind::Formulas
                                                                   : mapKindNamed(options.text("projection")),
               options.count("words"),
               chosenWords(context, context.all("list")),
               {options.text("x-axis"), options.text("y-axis")},
               options.count("seed"),
               options.count("clusters"),
               context.cache.workspace() / "cache",
               options.count("perplexity"),
               options.count("neighbors")};
    for (size_t axis = 0; axis < 2 && exploring && request.kind == MapKind::Formulas; ++axis) {
        if (trimmed(request.formulas.at(axis)).empty())
            context.request.given[axisOptions.at(axis)] = request.formulas.at(axis) = exampleAxis(*final, axis);
    }
    Words& typed = context.request.arguments;
    try {
        if (!typed.empty() && exploring) typed[0] = queryOrExample(*final, typed[0]);
        if (!typed.empty()) {
            // A starter's earlier snapshots keep only its first words, under the same ids.
            const WordQuery query = parseWordQuery(*space.vectors, typed[0]);
            Answers answers = search(*final, query, chosenSearch(options, options.count("k")));
            std::erase_if(answers.best, [&](const Neighbour& answer) { return answer.word >= space.vectors->size(); });
            subject.emplace(query, answers);
        }
    } catch (const Error&) {
        if (!exploring) throw;
        typed.clear();  // The card beside the map says what is wrong with the query.
    }
    const std::function<void(const WordMap&)> showFrame = [&](const WordMap& frame) { onFrame(*this, frame); };
    map = drawWordMap(*space.vectors, *final, request, subject, context.progress, onFrame ? showFrame : nullptr);
    preserved = neighboursPreserved(*space.vectors, map);
}

Report MapQuery::report(QueryContext& context) const {
    const Table table = map.table(*space.vectors);
    return {{{"method", map.method}, {"neighbors_preserved", preserved}, {"points", table.toJson()}},
            context.options.flag("csv") ? table.toCsv() : table.toText(),
            warningIfAny(map.warning),
            {fmt::format("This is {}. It keeps {} of each word's ten nearest neighbours.", map.method,
                         formatPercent(preserved))}};
}

}  // namespace lexiscope
