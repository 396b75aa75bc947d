// Measures of static word vectors, and of where words begin and end.

#include <algorithm>
#include <numeric>
#include <set>

#include "core/api/word_insides.h"
#include "core/base/random.h"
#include "core/lessons/measures.h"
#include "core/math/statistics.h"
#include "core/math/weighting.h"
#include "core/queries/words/evaluate.h"
#include "core/runs/seeds.h"
#include "core/runs/sources.h"
#include "core/text/builtin.h"

namespace lexiscope {
namespace {

using Subject = Measure::Subject;

/// "cat dog, tea coffee" is two pairs.
std::vector<std::array<std::string, 2>> typedPairs(const std::string& text) {
    std::vector<std::array<std::string, 2>> pairs;
    for (const std::string_view pair : split(text, ',')) {
        const std::vector<std::string_view> words = splitFields(pair);
        if (words.size() != 2) throw Error("{} is not a pair of words.", inQuotes(trimmed(pair)));
        pairs.push_back({std::string(words[0]), std::string(words[1])});
    }
    return pairs;
}

double meanCosine(const Subject& subject) {
    const auto vectors = subject.model<WordVectors>();
    std::vector<double> cosines;
    for (const auto& [first, second] : typedPairs(subject.options.text("pairs")))
        cosines.push_back(vectors->cosine(vectors->unit(requireWord(*vectors, first)), requireWord(*vectors, second)));
    return Spread::of(cosines).mean;
}

/// The share of pairs whose second word is among the nearest to the first. A word without a vector is a miss.
double partnersFound(const Subject& subject) {
    const auto vectors = subject.model<WordVectors>();
    std::vector<double> hits;
    for (const auto& [first, second] : typedPairs(subject.options.text("pairs"))) {
        const std::optional<WordId> word = vectors->find(first) ? vectors->find(first) : vectors->compose(first);
        const std::optional<WordId> partner = vectors->find(second);
        hits.push_back(0);
        if (!word || !partner || vectors->isZero(*word)) continue;
        const Answers answers = search(*vectors, {{{*word, 1}}, {}}, {.count = subject.options.count("among")});
        hits.back() = static_cast<double>(std::ranges::count(answers.best, *partner, &Neighbour::word));
    }
    return Spread::of(hits).mean;
}

double analogyAccuracy(const Subject& subject) {
    const AnalogyScore score =
        scoreAnalogies(*subject.model<WordVectors>(), readAnalogies(builtinAnalogies().path()), usualRestriction,
                       {.keepQueryWords = subject.options.flag("keep-query-words")}, subject.progress);
    const std::vector<std::string> wanted = listedWords(subject.options.text("sections"));
    AnalogyScore::Tally tally;
    for (const AnalogyScore::Tally& section : score.sections) {
        if (!wanted.empty() && std::ranges::count(wanted, section.name) == 0) continue;
        tally.correct += section.correct;
        tally.answered += section.answered;
    }
    if (tally.answered == 0) throw Error("{} lacks a word of every question.", inQuotes(subject.run.name));
    return static_cast<double>(tally.correct) / static_cast<double>(tally.answered);
}

/// The cosine of a word to a sum, as in "king - man + woman = queen".
double cosineToSum(const Subject& subject) {
    const auto vectors = subject.model<WordVectors>();
    const WordQuery query = parseWordQuery(*vectors, subject.options.text("query"));
    if (!query.expected) throw Error("The query must end in “= word”.");
    Vector sum = query.sum(*vectors);
    normalise(sum);
    return vectors->cosine(sum, *query.expected);
}

/// How skip-gram's score for a pair goes with the pair's PMI, or with the logarithm of its count.
double fitToCounts(const Subject& subject) {
    constexpr size_t sampledWords = 200;
    constexpr size_t pairsOfEach = 20;
    constexpr float leastCount = 5;
    const auto loaded = subject.cache.modelWithState(subject.run);
    const auto model = requireCapability<Stepwise>(loaded, subject.run);
    const size_t words = requireCapability<WordVectors>(loaded, subject.run)->size();
    const Cooccurrences pairs(subject.cache.corpusOf(subject.run, subject.progress)->text, words,
                              {subject.run.settings.value("window", size_t{5})});
    const Ppmi weighting(pairs.totals(), 0.75, 1);
    std::vector<double> scores;
    std::vector<double> targets;
    for (WordId word = 0; word < std::min(words, 10 * sampledWords); word += 10) {
        subject.progress.step("Scoring pairs", word / (10.0 * sampledWords));
        SparseRow row;
        pairs.count(word, row);
        std::vector<size_t> cells;
        for (size_t i = 0; i < row.values.size(); ++i) {
            if (row.values[i] >= leastCount) cells.push_back(i);
        }
        Random(word).shuffle(cells);
        for (const size_t cell : std::span(cells).first(std::min(pairsOfEach, cells.size()))) {
            scores.push_back(
                model->update(std::array<WordId, 2>{word, row.columns[cell]}, 1, 0, 1).questions.at(0).score);
            targets.push_back(subject.options.text("to") == "pmi"
                                  ? weighting.pmi(word, row.columns[cell], row.values[cell])
                                  : std::log(row.values[cell]));
        }
    }
    return pearson(scores, targets).value_or(NAN);
}

/// The probability that one of the model's own updates starts from, for the word at a place in a sentence.
double centreChance(const Subject& subject) {
    const auto loaded = subject.cache.modelWithState(subject.run);
    const auto vectors = requireCapability<WordVectors>(loaded, subject.run);
    std::vector<WordId> sentence;
    for (const std::string& word : listedWords(subject.options.text("text")))
        sentence.push_back(requireWord(*vectors, word));
    if (sentence.size() < 3) throw Error("The text needs three words or more.");
    return requireCapability<Stepwise>(loaded, subject.run)
        ->update(sentence, sentence.size() / 2, 0, 1)
        .questions.at(0)
        .probability;
}

/// P(probe | first) / P(probe | second), as GloVe has fitted it.
double fittedRatio(const Subject& subject) {
    const auto loaded = subject.cache.modelWithState(subject.run);
    const auto model = requireCapability<CountFit>(loaded, subject.run);
    const auto vectors = requireCapability<WordVectors>(loaded, subject.run);
    const Cooccurrences pairs(subject.cache.corpusOf(subject.run, subject.progress)->text, vectors->size(),
                              model->window());
    const auto chanceNear = [&](const std::string& typed) {
        const WordId word = requireWord(*vectors, typed);
        SparseRow row;
        pairs.count(word, row);
        return std::exp(model->fittedLogCount(word, requireWord(*vectors, subject.options.text("probe")))) /
               std::reduce(row.values.begin(), row.values.end(), 0.0);
    };
    const auto [first, second] = typedPairs(subject.options.text("pair")).front();
    return chanceNear(first) / chanceNear(second);
}

/// F1 of the words that a tokeniser finds in a text once its spaces are gone, against those between the spaces.
double breaksFound(const Subject& subject) {
    const std::string source = subject.options.text("corpus");
    if (!source.starts_with(storedPrefix)) throw Error("The corpus must be one of the lesson's texts.");
    const TextSettings settings = TextSettings::from({{"tokenizer", subject.options.text("tokenizer")}});
    const std::string text = readSource(subject.workspace.folder(), source).text;
    size_t agreed = 0;
    size_t both = 0;
    for (const std::string_view line : split(text, '\n')) {
        std::string joined;
        std::set<std::pair<size_t, size_t>> written;
        for (const std::string_view word : splitFields(line)) {
            written.emplace(joined.size(), joined.size() + word.size());
            joined += word;
        }
        const std::vector<ByteSpan> found = tokenize(joined, settings, Spans::Keep).places;
        for (const ByteSpan& place : found) agreed += written.count({place.begin, place.end});
        both += written.size() + found.size();
    }
    return 2 * static_cast<double>(agreed) / static_cast<double>(both);
}

}  // namespace

std::vector<Measure> wordMeasures() {
    const Setting pairs = measureOption("pairs", "");
    return {{"cosine", {pairs}, meanCosine},
            {"partners", {pairs, {.name = "among", .initial = 10, .min = 1, .max = 1000}}, partnersFound},
            {"analogies", {measureOption("sections", ""), measureOption("keep-query-words", false)}, analogyAccuracy},
            {"sum", {measureOption("query", "")}, cosineToSum},
            {"count-fit", {{.name = "to", .initial = "pmi", .choices = {"pmi", "count"}}}, fitToCounts},
            {"centre", {measureOption("text", "")}, centreChance},
            {"ratio", {measureOption("pair", ""), measureOption("probe", "")}, fittedRatio},
            {"breaks",
             {measureOption("corpus", ""), {.name = "tokenizer", .initial = "words", .choices = {"words", "chars"}}},
             breaksFound,
             false}};
}

}  // namespace lexiscope
