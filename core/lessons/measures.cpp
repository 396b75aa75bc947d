#include "core/lessons/measures.h"

#include <algorithm>
#include <set>

#include "core/eval/word_query.h"
#include "core/queries/attention/embed.h"
#include "core/queries/attention/picture.h"
#include "core/queries/compare/costs.h"
#include "core/queries/compare/eval.h"
#include "core/queries/compare/lengths.h"
#include "core/queries/compare/reach.h"
#include "core/queries/compare/scaling.h"
#include "core/queries/language/generate.h"
#include "core/queries/language/rescore.h"
#include "core/queries/language/score.h"
#include "core/queries/language/zeros.h"
#include "core/queries/layers/uses.h"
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

double recordedMetric(const Subject& subject) {
    const std::string name = subject.options.text("name");
    const Curves curves = loadMetrics(subject.workspace, subject.run.id);
    if (!curves.contains(name)) throw Error("{} recorded no {}.", inQuotes(subject.run.name), inQuotes(name));
    const std::string at = subject.options.text("at");
    if (at != "chosen") {
        // The whole of a long validation text has a figure for the chosen snapshot only.
        const std::vector<MetricPoint>& curve = curves.at(curveOf(curves, name));
        const MetricPoint point = at == "start" ? curve.front() : curve.back();
        const MetricPoint whole = curves.at(name).back();
        return whole.position.step == point.position.step ? whole.value : point.value;
    }
    return valueAt(curves, name, chosenStep(subject.workspace, subject.run)).value_or(curves.at(name).front().value);
}

// Measures of what a language model predicts and writes.

double probabilityOfWord(const Subject& subject) {
    const auto found =
        subject.ask<TextScore>({subject.options.text("text") + ' ' + subject.options.text("word")}, {{"prefix", true}});
    return found->scored.probabilities.empty() ? NAN : found->scored.probabilities.back();
}

double typedPerplexity(const Subject& subject) {
    return subject.ask<TextScore>({subject.options.text("text")}, {{"prefix", true}})->scored.total.value();
}

/// Returns the relative fall in perplexity when the context grows from `from` to `to` tokens.
double gainFromContext(const Subject& subject) {
    const std::vector<ContextReport::Point> points =
        subject.ask<ContextReport>({}, {{"longest", subject.options.count("to")}})->rows.front().points;
    const auto from =
        std::ranges::find_if(points, [&](const auto& point) { return point.context >= subject.options.count("from"); });
    return from == points.end() ? 0 : 1 - points.back().perplexity / from->perplexity;
}

double rescoredErrors(const Subject& subject) {
    return subject.ask<Rescoring>({}, {{"nbest", subject.options.text("lists")}})
        ->wordErrorRate(subject.options.real("weight"));
}

double exactMatches(const Subject& subject) {
    const size_t longest = subject.options.count("to");
    const std::vector<double> right = subject.ask<LengthReport>({}, {{"longest", longest}})->rows.front().right;
    const auto shortest = static_cast<ptrdiff_t>(std::clamp<size_t>(subject.options.count("from"), 1, longest));
    return Spread::of({right.begin() + shortest - 1, right.end()}).mean;
}

double decodingFigure(const Subject& subject) {
    const auto decoded = subject.ask<Decoded>({subject.options.text("text")}, subject.options.json());
    const std::string figure = subject.options.text("figure");
    if (figure == "passes") return static_cast<double>(decoded->made.passes.size());
    if (figure == "perplexity") return decoded->judged ? decoded->judged->value() : NAN;
    const std::optional<size_t> novel = decoded->novel();
    return novel ? static_cast<double>(*novel) / subject.options.real("samples") : NAN;
}

// Measures of static word vectors, and of where words begin and end.

/// Parses a list such as "cat dog, tea coffee", which has two pairs.
std::vector<std::array<std::string, 2>> typedPairs(const std::string& text) {
    std::vector<std::array<std::string, 2>> pairs;
    for (const std::string_view pair : split(text, ',')) {
        const std::vector<std::string_view> words = splitFields(pair);
        if (words.size() != 2) throw Error("{} is not a pair of words.", inQuotes(trimmed(pair)));
        pairs.push_back({std::string(words[0]), std::string(words[1])});
    }
    return pairs;
}

/// Returns the cosine between a query and its expected word.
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

/// Returns the fraction of pairs whose second word is a nearest neighbour of the first. Unknown words are misses.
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

/// Returns the probability that the model gives a sentence's centre word before one gradient step.
double centreProbability(const Subject& subject) {
    const Words words = listedWords(subject.options.text("text"));
    if (words.size() < 3) throw Error("The text needs three words or more.");
    const auto steps = subject.ask<UpdateSteps>({join(words, " ")}, {{"place", words.size() / 2 + 1}});
    if (!steps->unknown.empty()) throw Error("{} is not in the vocabulary.", inQuotes(steps->unknown.front()));
    return steps->update.predictions.at(0).probability;
}

/// Returns P(probe | first) / P(probe | second), as fitted by GloVe.
double fittedRatio(const Subject& subject) {
    const auto [first, second] = typedPairs(subject.options.text("pair")).front();
    const std::string probe = subject.options.text("probe");
    const auto found = subject.ask<CountRatios>({first, second, probe});
    if (found->fitted.size() != 1) throw Error("The probe must be one word other than those of the pair.");
    return found->fitted.front();
}

/// Returns the F1 of word segmentation: a tokeniser splits the text without spaces, and the spaces are the truth.
double breaksFound(const Subject& subject) {
    const std::string source = subject.options.text("corpus");
    if (!source.starts_with(storedPrefix)) throw Error("The corpus must be one of the lesson's texts.");
    const TextSettings settings = TextSettings::from({{"tokenizer", subject.options.text("tokenizer")}});
    const MappedString text = readSource(subject.workspace.folder(), source).text;
    size_t agreed = 0;
    size_t both = 0;
    for (const std::string_view line : split(text, '\n')) {
        std::string joined;
        std::set<std::pair<size_t, size_t>> written;
        for (const std::string_view word : splitFields(line)) {
            written.emplace(joined.size(), joined.size() + word.size());
            joined += word;
        }
        const MappedVector<ByteSpan> found = tokenize(joined, settings, Spans::Keep).spans;
        for (const ByteSpan& place : found) agreed += written.count({place.begin, place.end});
        both += written.size() + found.size();
    }
    return 2 * static_cast<double>(agreed) / static_cast<double>(both);
}

// Measures of what happens inside networks.

/// Returns |a − b| / max(|a|, |b|), where a and b are a word's top-layer embeddings in two sentences.
double wordShift(const Subject& subject) {
    const std::string word = subject.options.text("word");
    const auto embeddingIn = [&](const char* option) {
        const auto found = subject.ask<Embedding>({subject.options.text(option)}, {{"words", true}});
        const size_t position = std::ranges::find(found->names, word) - found->names.begin();
        if (position == found->names.size())
            throw Error("{} lacks the word {}.", inQuotes(subject.options.text(option)), inQuotes(word));
        return Vector(found->layers.back().row(position).begin(), found->layers.back().row(position).end());
    };
    Vector first = embeddingIn("text");
    const Vector second = embeddingIn("edited");
    const float longer = std::max(norm(first), norm(second));
    addScaled(first, -1, second);
    return std::round(1e4 * norm(first) / longer) / 1e4;  // Anything less is rounding error.
}

/// Returns the mean cosine within senses minus the mean cosine between senses, averaged over some words.
double senseGap(const Subject& subject) {
    std::vector<double> gaps;
    for (const std::string& word : listedWords(subject.options.text("words"))) {
        const auto uses = subject.ask<Uses>({word});
        const size_t layer = std::min(subject.options.count("layer"), uses->maps.size() - 1);
        const WordUses::MeanCosines meanCosines = uses->found.meanCosines(layer, uses->senses(layer, 0));
        if (const double gap = meanCosines.within - meanCosines.between; !std::isnan(gap)) gaps.push_back(gap);
    }
    return std::round(1e4 * Spread::of(gaps).mean) / 1e4;
}

double costGrowth(const Subject& subject) {
    Json given = subject.options.json();
    given["timings"] = "kept";
    const LayerCosts costs = subject.ask<Costs>({}, given)->measured;
    const auto layer = std::ranges::find(costs.layers, subject.options.text("layer"), &LayerCosts::Layer::name);
    if (layer == costs.layers.end()) throw Error("No layer is called {}.", inQuotes(subject.options.text("layer")));
    return costs.growth(layer->seconds);
}

double cleanedPsnr(const Subject& subject) {
    const std::string scope = subject.options.text("scope");
    Json given = subject.options.json();
    given["global"] = scope == "global";
    const auto found = subject.ask<PictureQuery>({}, given);
    return scope == "none" ? psnr(found->attention.original(), found->attention.noisy()) : found->results.back().psnr;
}

/// Returns how far a run's loss is from what the smaller runs like it suggest: by a scaling law, or by the best of
/// them.
double scalingMiss(const Subject& subject) {
    const auto found = subject.ask<ScalingReport>();
    if (found->heldOut.empty()) throw Error("{}", found->finding());
    const double best = std::ranges::min(found->fitted, {}, &ScalingLaw::Point::loss).loss;
    return std::abs((subject.options.text("by") == "law" ? found->forecast.value().loss : best) - found->heldOutLoss());
}

std::vector<Measure> generalMeasures() {
    const Setting text = measureOption("text", "");
    const Declaration range{measureOption("from", 1), countOption("to", 16, "", 1, 500)};
    const Setting pairs = measureOption("pairs", "");
    return {
        {"metric",
         {measureOption("name", "valid/perplexity"), choiceOption("at", {"chosen", "start", "end"}, "")},
         recordedMetric},
        {"vocabulary", {}, [](const Subject& subject) { return static_cast<double>(subject.run.summary.vocabulary); }},
        {"scaling-miss", {choiceOption("by", {"law", "best"}, "")}, scalingMiss, true, false},
        {"speed", {}, [](const Subject& subject) { return std::round(subject.run.summary.tokensPerSecond); }},
        {"probability", {text, measureOption("word", "")}, probabilityOfWord},
        {"perplexity", {text}, typedPerplexity},
        {"zeros", {}, [](const Subject& subject) { return subject.ask<ZeroProbabilities>()->share(); }},
        {"context-gain", range, gainFromContext},
        {"word-errors",
         Declaration{choiceOption("lists", {builtinLists.begin(), builtinLists.end()}, "")} +
             signatureOf<Rescoring>().display,
         rescoredErrors},
        {"answers", range, exactMatches},
        {"decoding",
         Declaration{choiceOption("figure", {"passes", "perplexity", "novel"}, ""), text} +
             signatureOf<Decoded>().options,
         decodingFigure},
        {"cosine", {pairs}, meanCosine},
        {"partners", {pairs, countOption("among", 10, "", 1, 1000)}, partnersFound},
        {"analogies", {measureOption("sections", ""), measureOption("keep-query-words", false)}, analogyAccuracy},
        {"sum",
         {measureOption("query", "")},
         [](const Subject& subject) { return cosineOf(subject, subject.options.text("query")); }},
        {"count-fit", {choiceOption("to", {"pmi", "count"}, "")}, fitToCounts},
        {"centre", {measureOption("text", "")}, centreProbability},
        {"ratio", {measureOption("pair", ""), measureOption("probe", "")}, fittedRatio},
        {"breaks",
         {measureOption("corpus", ""), choiceOption("tokenizer", {"words", "chars"}, "")},
         breaksFound,
         false},
        {"shift", {measureOption("word", ""), measureOption("text", ""), measureOption("edited", "")}, wordShift},
        {"sense-gap", {measureOption("words", ""), measureOption("layer", 0)}, senseGap},
        {"growth", Declaration{measureOption("layer", "")} + costDeclaration(), costGrowth, false, false},
        {"psnr", Declaration{choiceOption("scope", {"local", "none", "global"}, "")} + patchDeclaration(), cleanedPsnr,
         false}};
}

}  // namespace

void Measure::check(const Json& given, bool withRun) const {
    if (needsRun != withRun)
        throw Error("the measure {} {}.", inQuotes(name), needsRun ? "needs a “run”" : "takes no “run”");
    std::vector<std::string> names(options.size());
    std::ranges::transform(options, names.begin(), &Setting::name);
    for (const auto& item : given.items()) {
        if (std::ranges::count(names, item.key()) == 0)
            throw Error("the measure {} has no option {}. It has {}.", inQuotes(name), inQuotes(item.key()),
                        names.empty() ? "none" : join(names, ", "));
    }
    Settings(options, given);
}

const Measure& measureNamed(const std::string& name) {
    static const std::vector<Measure> measures = [] {
        std::vector<Measure> all = generalMeasures();
        std::ranges::move(insideMeasures(), std::back_inserter(all));
        return all;
    }();
    std::vector<std::string> names;
    for (const Measure& measure : measures) {
        if (measure.name == name) return measure;
        names.push_back(measure.name);
    }
    throw Error("there is no measure {}. Choose from {}.", inQuotes(name), join(names, ", "));
}

}  // namespace lexiscope
