#include "core/queries/sentences/sts.h"

#include <numeric>

#include "core/base/text_reader.h"
#include "core/eval/neighbours.h"
#include "core/formats/task_file.h"
#include "core/queries/sentences/sentence_vectors.h"
#include "core/runs/sources.h"

namespace lexiscope {
namespace {

/// Reads the pairs that have a score. An empty source is the built-in set.
Dataset readScoredPairs(QueryContext& context, const std::string& source) {
    const Corpus corpus =
        readTaskSource(context.cache.workspace(), source.empty() ? builtinScoredPairs().path().string() : source,
                       context.options.text("encoding"), context.progress);
    Dataset pairs = TaskFile(corpus, context.givenAmong(taskFileDeclaration())).task();
    if (source.empty()) pairs.name = builtinScoredPairs().title;
    if (pairs.kind != Dataset::Kind::Pairs)
        throw Error("{} holds labelled {}. Similarity needs two sentences and a score in each row.",
                    inQuotes(pairs.name), pairs.kindName());
    std::erase_if(pairs.examples, [](const Example& example) { return example.labelled() == 0; });
    for (const Example& example : pairs.examples) {
        if (!labelValue(example.labels.front()))
            throw Error("{}: the label {} is not a number. Name the column of scores with --label-column.",
                        example.place, inQuotes(example.labels.front()));
    }
    return pairs;
}

Words bothSentencesOf(const Dataset& pairs) {
    Words sentences;
    for (const Example& example : pairs.examples) sentences.insert(sentences.end(), {example.text, example.second});
    return sentences;
}

TextualSimilarity::Method cosinesOfPairs(const std::string& name, int colour, const SentenceVectors& vectors) {
    TextualSimilarity::Method method{name, vectors.method, colour, {}, vectors.unknownShare(), 0};
    for (size_t row = 0; row < vectors.units.rows(); row += 2) {
        method.cosines.push_back(vectors.cosine(row, vectors, row + 1));
        method.emptyPairs += vectors.isEmpty(row) || vectors.isEmpty(row + 1) ? 1 : 0;
    }
    return method;
}

/// Sets the method's correlation and its interval. Returns the correlation in each bootstrap sample; the samples are
/// seeded, and so are the same for every method.
std::vector<std::optional<double>> correlateWithScores(TextualSimilarity::Method& method,
                                                       const std::vector<double>& scores, const Progress& progress) {
    std::vector<std::optional<double>> samples;
    method.spearman = spearman(method.cosines, scores);
    method.interval = bootstrapInterval(scores.size(), [&](const std::vector<uint32_t>& drawn) {
        progress.step("Resampling the pairs", 0);
        std::vector<double> x;
        std::vector<double> y;
        for (const uint32_t pair : drawn) {
            x.push_back(method.cosines[pair]);
            y.push_back(scores[pair]);
        }
        return samples.emplace_back(spearman(x, y));
    });
    return samples;
}

Json boundsJson(const std::optional<Interval>& interval) {
    return interval ? Json{interval->low, interval->high} : Json();
}

}  // namespace

const Builtin& builtinScoredPairs() {
    static const Builtin pairs{
        "", "Built-in pairs",
        "Model-written and model-labelled pairs, in many of which shared words mislead; not a published benchmark.",
        "similarity.tsv"};
    return pairs;
}

Signature TextualSimilarity::signature() {
    return {
        "sts",
        "Score sentence embeddings and TF-IDF on pairs with similarity scores, such as STS-B.",
        sentenceCapabilities,
        {{"RUN", "Runs with word vectors, which are averaged, or with hidden states, which are pooled.", false, true}},
        Declaration{textOption("set",
                               "A table of two sentences and a score, such as corpus:stsb-valid. The default is a "
                               "small built-in one."),
                    textOption("idf",
                               "Another such table, such as the training part, over whose sentences IDF is counted. "
                               "The default is the sentences that are scored."),
                    countOption("sample", 0, "Score a fixed sample of this many pairs; 0 scores all."),
                    encodingSetting()} +
            taskFileDeclaration(),
        {countOption("disagreements", 0, "List this many pairs on which each method is furthest from the scores.")}};
}

TextualSimilarity::TextualSimilarity(QueryContext& context) {
    Dataset pairs = readScoredPairs(context, context.options.text("set"));
    set = pairs.name;
    setSize = pairs.examples.size();
    warnings = pairs.warnings;
    if (const size_t sample = context.options.count("sample"); sample > 0 && sample < setSize)
        pairs = pairs.sample(sample);
    sentences = bothSentencesOf(pairs);
    for (const Example& example : pairs.examples) scores.push_back(labelValue(example.labels.front()).value_or(0));
    if (scores.size() < 3 || std::ranges::min(scores) == std::ranges::max(scores))
        throw Error("A correlation needs at least three pairs, whose scores are not all the same. {} gives {}.",
                    inQuotes(set), countOf(scores.size(), "pair"));

    Words documents = sentences;
    if (const std::string source = context.options.text("idf"); !source.empty()) {
        const Dataset other = readScoredPairs(context, source);
        idfSet = other.name;
        documents = bothSentencesOf(other);
    }
    Method baseline =
        cosinesOfPairs(SentenceTfIdf::name, SentenceTfIdf::colour, SentenceTfIdf(documents).embed(sentences));
    const auto baselineSamples = correlateWithScores(baseline, scores, context.progress);

    for (const Run& run : context.request.runs) {
        const auto vectors = embedSentences(context, run, sentences);
        Method& method = methods.emplace_back(cosinesOfPairs(run.name, run.colour, *vectors));
        const auto samples = correlateWithScores(method, scores, context.progress);
        size_t round = 0;
        method.lead = bootstrapInterval(scores.size(), [&](const std::vector<uint32_t>&) {
            const std::optional<double> own = samples[round];
            const std::optional<double> other = baselineSamples[round++];
            return own && other ? std::optional(*own - *other) : std::nullopt;
        });
        if (vectors->cut > 0)
            warnings.push_back(
                fmt::format("{} read only the start of {}.", run.name, countOf(vectors->cut, "long sentence")));
    }
    methods.push_back(std::move(baseline));
    for (const Method& method : methods) {
        if (method.emptyPairs > 0)
            warnings.push_back(fmt::format("In {}, a sentence has no word that {} knows, so the cosine counts as 0.",
                                           countOf(method.emptyPairs, "pair"), method.name));
    }
}

Table TextualSimilarity::table() const {
    Table all{{"Name", "Sentence embedding", "Spearman", "95% interval", "Lead over TF-IDF", "Unknown tokens"}};
    for (const Method& method : methods) {
        const auto& [interval, lead] = std::tie(method.interval, method.lead);
        all.rows.push_back(
            {method.name, method.method, method.spearman ? Cell::real(*method.spearman, 3) : Cell::figure("n/a"),
             Cell::figure(interval ? fmt::format("{:.3f} to {:.3f}", interval->low, interval->high) : ""),
             Cell::figure(lead ? fmt::format("{:+.3f} to {:+.3f}", lead->low, lead->high) : ""),
             Cell::figure(formatPercent(method.unknownShare))});
    }
    return all;
}

std::vector<size_t> TextualSimilarity::byDisagreement(const Method& method) const {
    const std::vector<double> given = meanRanks(scores);
    const std::vector<double> found = meanRanks(method.cosines);
    std::vector<size_t> order(scores.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](size_t pair) { return std::abs(given[pair] - found[pair]); });
    return order;
}

Table TextualSimilarity::tableOfPairs(const Method& method, std::span<const size_t> pairs) const {
    Table listed{{"Score", "Cosine", "First sentence", "Second sentence"}};
    for (const size_t pair : pairs)
        listed.rows.push_back({Cell::real(scores[pair], 2), Cell::real(method.cosines[pair], 2), sentences[2 * pair],
                               sentences[2 * pair + 1]});
    return listed;
}

std::string TextualSimilarity::caption() const {
    return fmt::format("{}: {}. IDF is counted over {}.", set,
                       scores.size() < setSize ? fmt::format("a fixed sample of {} of its {}",
                                                             withCommas(scores.size()), countOf(setSize, "pair"))
                                               : countOf(setSize, "pair"),
                       idfSet.empty() ? "the scored sentences" : "the sentences of " + idfSet);
}

Report TextualSimilarity::report(QueryContext& context) const {
    Report out{.json = {{"set", set},
                        {"pairs", scores.size()},
                        {"idf", idfSet.empty() ? set : idfSet},
                        {"methods", Json::array()},
                        {"scores", scores}},
               .text = caption() + '\n' + table().toText(),
               .warnings = warnings,
               .compact = true};
    if (context.options.text("set").empty()) out.remarks = {builtinScoredPairs().credit};
    for (const Method& method : methods) {
        Json own{{"name", method.name},
                 {"method", method.method},
                 {"spearman", method.spearman ? Json(*method.spearman) : Json()},
                 {"interval", boundsJson(method.interval)},
                 {"lead_interval", boundsJson(method.lead)},
                 {"unknown_share", method.unknownShare},
                 {"empty_pairs", method.emptyPairs},
                 {"cosines", method.cosines}};
        if (const size_t count = std::min(context.options.count("disagreements"), scores.size()); count > 0) {
            const std::vector<size_t> order = byDisagreement(method);
            const Table worst = tableOfPairs(method, std::span(order).first(count));
            own["disagreements"] = worst.toJson();
            out.text += fmt::format("\n{}\n{}", method.name, worst.toText());
        }
        out.json["methods"].push_back(std::move(own));
    }
    return out;
}

}  // namespace lexiscope
