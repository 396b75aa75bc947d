// Measures of what a language model predicts and writes.

#include "core/lessons/measures.h"
#include "core/queries/compare/lengths.h"
#include "core/queries/compare/reach.h"
#include "core/queries/language/generate.h"
#include "core/queries/language/rescore.h"
#include "core/queries/language/score.h"
#include "core/queries/language/zeros.h"
#include "core/runs/seeds.h"

namespace lexiscope {
namespace {

using Subject = Measure::Subject;

double probabilityOfWord(const Subject& subject) {
    const auto found =
        subject.ask<TextScore>({subject.options.text("text") + ' ' + subject.options.text("word")}, {{"prefix", true}});
    return found->scored.probabilities.empty() ? NAN : found->scored.probabilities.back();
}

double typedPerplexity(const Subject& subject) {
    return subject.ask<TextScore>({subject.options.text("text")}, {{"prefix", true}})->scored.total.value();
}

/// The share by which perplexity falls when the model sees `to` tokens instead of `from`.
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

}  // namespace

std::vector<Measure> languageMeasures() {
    const Setting text = measureOption("text", "");
    const Declaration range{measureOption("from", 1), countOption("to", 16, "", 1, 500)};
    return {{"probability", {text, measureOption("word", "")}, probabilityOfWord},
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
             decodingFigure}};
}

}  // namespace lexiscope
