#include "core/queries/sentences/nearest.h"

#include <set>

#include "core/base/text_reader.h"
#include "core/formats/rows.h"
#include "core/queries/sentences/sentence_vectors.h"

namespace lexiscope {
namespace {

/// Returns the first different sentences of the typed list, or else of the corpus, or else of the built-in list.
Words collectionOf(QueryContext& context, Warnings& warnings) {
    const std::string source = context.options.text("corpus");
    Words sentences;
    std::set<std::string> seen;
    const auto add = [&](std::string_view written) {
        const std::string sentence = qString(written).simplified().toStdString();
        if (sentence.empty() || !seen.insert(sentence).second) return true;
        if (sentences.size() == context.options.count("limit")) {
            warnings.push_back(fmt::format("Only the first {} were searched.", countOf(sentences.size(), "sentence")));
            return false;
        }
        sentences.push_back(sentence);
        return true;
    };
    if (source.empty()) {
        for (const std::string& line :
             context.has("sentence") ? context.all("sentence") : readLines(everydaySentences().path())) {
            if (!add(line)) break;
        }
    } else {
        if (context.has("sentence")) throw UsageError("Give either --sentence or --corpus, and not both.");
        Json reading{{"punctuation", true}};
        if (context.has("encoding")) reading["encoding"] = context.options.text("encoding");
        if (context.options.flag("lines")) reading["sentences"] = "line";
        const auto indexed = context.cache.corpus(source, reading, context.progress);
        const TokenizedText& text = indexed->text;
        warnings = indexed->corpus.warnings;
        for (size_t first = 0; const size_t end : text.sentenceEnds) {
            const size_t begin = text.spans[std::exchange(first, end)].begin;
            if (!add(std::string_view(indexed->corpus.text).substr(begin, text.spans[end - 1].end - begin))) break;
        }
    }
    if (sentences.empty()) throw Error("The collection has no sentences to search.");
    return sentences;
}

NearestSentences::Ranking rankSentences(const Words& sentences, const SentenceVectors& collection,
                                        const SentenceVectors& query, size_t most) {
    NearestSentences::Ranking ranking{.method = query.method, .tokens = query.tokens, .unknown = query.unknown};
    for (size_t row = 0; row < sentences.size() && !query.isEmpty(0); ++row) {
        if (!collection.isEmpty(row)) ranking.hits.push_back({sentences[row], collection.cosine(row, query, 0)});
    }
    std::ranges::stable_sort(ranking.hits, std::greater(), &NearestSentences::Hit::cosine);
    ranking.hits.resize(std::min(most, ranking.hits.size()));
    if (ranking.hits.empty())
        ranking.problem = fmt::format("No word of the {} has a vector.", query.isEmpty(0) ? "query" : "collection");
    return ranking;
}

}  // namespace

const Builtin& everydaySentences() {
    static const Builtin sentences{"", "Everyday sentences", "Model-written sentences.", "everyday.txt"};
    return sentences;
}

Signature NearestSentences::signature() {
    return {
        "nearest",
        "List the sentences nearest to a text, by each run's sentence embeddings and by TF-IDF.",
        sentenceCapabilities,
        {{"TEXT", "The query sentence."},
         {"RUN", "Runs with word vectors, which are averaged, or with hidden states, which are pooled.", false, true}},
        {textOption("sentence", "A sentence of the collection. Repeat it for each."),
         textOption("corpus",
                    "A file, a folder or a corpus whose sentences are the collection. Without this or "
                    "--sentence, a built-in list is searched."),
         switchOption("lines", "Take each line of the corpus as one sentence."), encodingSetting(),
         countOption("limit", 2000, "Search only this many sentences, from the start.", 1, 100'000),
         countOption("k", 5, "How many sentences to list for each method.", 1)}};
}

NearestSentences::NearestSentences(QueryContext& context) : query(trimmed(context.argument())) {
    if (query.empty() && context.request.exploring) context.request.arguments = {query = example};
    if (query.empty()) throw UsageError("The query is empty. Give a sentence to search for.");
    const Words sentences = collectionOf(context, warnings);
    searched = sentences.size();
    const size_t most = context.options.count("k");
    for (const Run& run : context.request.runs) {
        const auto collection = embedSentences(context, run, sentences);
        const auto asked = embedSentences(context, run, {query});
        rankings.push_back(rankSentences(sentences, *collection, *asked, most));
        rankings.back().name = run.name;
        rankings.back().colour = run.colour;
        if (const size_t cut = collection->cut + asked->cut; cut > 0)
            warnings.push_back(fmt::format("{} read only the start of {}.", run.name, countOf(cut, "long sentence")));
    }

    SentenceTfIdf weights(sentences);
    const SentenceVectors collection = weights.embed(sentences);
    Ranking& counted = rankings.emplace_back(rankSentences(sentences, collection, weights.embed({query}), most));
    counted.name = SentenceTfIdf::name;
    counted.colour = SentenceTfIdf::colour;
    // Sentences that share no word with the query all tie at zero, so none of them is nearer than the others.
    std::erase_if(counted.hits, [](const Hit& hit) { return hit.cosine == 0; });
    if (counted.hits.empty()) counted.problem = "No sentence shares a word with the query.";
}

Table NearestSentences::table() const {
    Table all{{"Name", "Rank", "Cosine", "Sentence"}};
    for (const Ranking& ranking : rankings) {
        for (size_t rank = 0; const Hit& hit : ranking.hits)
            all.rows.push_back({ranking.name, Cell::integer(++rank), Cell::real(hit.cosine, 3), hit.sentence});
    }
    return all;
}

Report NearestSentences::report(QueryContext& /*context*/) const {
    Report out{
        .json = {{"query", query}, {"sentences", searched}, {"methods", Json::array()}},
        .text = fmt::format("{} searched. IDF is counted over the same sentences.\n", countOf(searched, "sentence")),
        .warnings = warnings};
    for (const Ranking& ranking : rankings) {
        Table hits{{"Cosine", "Sentence"}};
        Json results = Json::array();
        for (const Hit& hit : ranking.hits) {
            hits.rows.push_back({Cell::real(hit.cosine, 3), hit.sentence});
            results.push_back({{"sentence", hit.sentence}, {"cosine", hit.cosine}});
        }
        out.json["methods"].push_back({{"name", ranking.name},
                                       {"method", ranking.method},
                                       {"tokens", ranking.tokens},
                                       {"unknown", ranking.unknown},
                                       {"results", results}});
        out.text += fmt::format("\n{} · {}", ranking.name, ranking.method);
        if (ranking.unknown > 0)
            out.text +=
                fmt::format(" · {} of the query's {} unknown", ranking.unknown, countOf(ranking.tokens, "token"));
        out.text += '\n' + (ranking.hits.empty() ? ranking.problem + '\n' : hits.toText());
    }
    return out;
}

}  // namespace lexiscope
