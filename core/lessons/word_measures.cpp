// Measures of static word vectors, and of where words begin and end.

#include <algorithm>
#include <numeric>
#include <set>

#include "core/lessons/measures.h"
#include "core/queries/compare/eval.h"
#include "core/queries/words/analogy.h"
#include "core/queries/words/pmi.h"
#include "core/queries/words/ratios.h"
#include "core/queries/words/step.h"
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

/// The cosine of a word to a query, which may be another word.
double cosineOf(const Subject& subject, const std::string& query, const Json& given = Json::object()) {
    const auto expected = subject.ask<Analogy>({query}, given)->answers.expected;
    if (!expected) throw Error("The query must end in “= word”.");
    return expected->found.score;
}

double meanCosine(const Subject& subject) {
    std::vector<double> cosines;
    for (const auto& [first, second] : typedPairs(subject.options.text("pairs")))
        cosines.push_back(cosineOf(subject, asQueryWord(first), {{"expect", second}}));
    return Spread::of(cosines).mean;
}

/// The share of pairs whose second word is among the nearest to the first. A word without a vector is a miss.
double partnersFound(const Subject& subject) {
    std::vector<double> hits;
    for (const auto& [first, second] : typedPairs(subject.options.text("pairs"))) {
        try {
            const auto found = subject.ask<Neighbors>({first}, {{"k", subject.options.count("among")}});
            hits.push_back(static_cast<double>(
                std::ranges::count(found->answers.best, found->space.vectors->find(second), &Neighbour::word)));
        } catch (const NoVector&) {
            hits.push_back(0);
        }
    }
    return Spread::of(hits).mean;
}

double analogyAccuracy(const Subject& subject) {
    const auto found = subject.ask<Evaluation>(
        {}, {{"analogies", builtinAnalogies().source}, {"keep-query-words", subject.options.flag("keep-query-words")}});
    const Words wanted = listedWords(subject.options.text("sections"));
    double correct = 0;
    double answered = 0;
    for (const Json& section : found->summary.json.at("sections")) {
        if (!wanted.empty() && std::ranges::count(wanted, section.at("name").get<std::string>()) == 0) continue;
        correct += section.at("correct").get<double>();
        answered += section.at("answered").get<double>();
    }
    if (answered == 0) throw Error("{} lacks a word of every question.", inQuotes(subject.run.name));
    return correct / answered;
}

double fitToCounts(const Subject& subject) {
    const auto fit = subject.ask<PmiFit>();
    return subject.options.text("to") == "pmi" ? fit->withPmi : fit->withLogCount;
}

/// The probability that one of the model's own updates starts from, for the middle word of a sentence.
double centreProbability(const Subject& subject) {
    const Words words = listedWords(subject.options.text("text"));
    if (words.size() < 3) throw Error("The text needs three words or more.");
    const auto steps = subject.ask<UpdateSteps>({join(words, " ")}, {{"place", words.size() / 2 + 1}});
    if (!steps->unknown.empty()) throw Error("{} is not in the vocabulary.", inQuotes(steps->unknown.front()));
    return steps->update.questions.at(0).probability;
}

/// P(probe | first) / P(probe | second), as GloVe has fitted it.
double fittedRatio(const Subject& subject) {
    const auto [first, second] = typedPairs(subject.options.text("pair")).front();
    const std::string probe = subject.options.text("probe");
    const auto found = subject.ask<CountRatios>({first, second, probe});
    if (found->fitted.size() != 1) throw Error("The probe must be one word other than those of the pair.");
    return found->fitted.front();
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
            {"sum",
             {measureOption("query", "")},
             [](const Subject& subject) { return cosineOf(subject, subject.options.text("query")); }},
            {"count-fit", {{.name = "to", .initial = "pmi", .choices = {"pmi", "count"}}}, fitToCounts},
            {"centre", {measureOption("text", "")}, centreProbability},
            {"ratio", {measureOption("pair", ""), measureOption("probe", "")}, fittedRatio},
            {"breaks",
             {measureOption("corpus", ""), {.name = "tokenizer", .initial = "words", .choices = {"words", "chars"}}},
             breaksFound,
             false}};
}

}  // namespace lexiscope
