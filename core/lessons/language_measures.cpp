// Measures of what a language model predicts and writes.

#include <algorithm>

#include "core/lessons/measures.h"
#include "core/queries/compare/context_report.h"
#include "core/queries/compare/length_report.h"
#include "core/queries/language/decode.h"
#include "core/queries/language/rescoring.h"
#include "core/runs/run_text.h"
#include "core/runs/seeds.h"

namespace lexiscope {
namespace {

using Subject = Measure::Subject;

double chanceOfWord(const Subject& subject) {
    const auto model = subject.model<CausalLm>();
    const ScoredText scored(*model, subject.options.text("text") + ' ' + subject.options.text("word"), true);
    return scored.probabilities.empty() ? NAN : scored.probabilities.back();
}

double typedPerplexity(const Subject& subject) {
    return ScoredText(*subject.model<CausalLm>(), subject.options.text("text"), true).total.value();
}

/// Where the history itself is new, plain counting gives 0 / 0, which counts too.
double shareOfZeros(const Subject& subject) {
    const auto valid = loadTrainingData(subject.workspace, subject.run, subject.progress).valid;
    if (!valid) throw Error("{} has no validation text.", inQuotes(subject.run.name));
    const auto model = subject.model<CausalLm>();
    const std::vector<double> chances = model->probabilities(model->lexicon().encode(*valid), subject.progress);
    return static_cast<double>(std::ranges::count_if(chances, [](double chance) { return !(chance > 0); })) /
           static_cast<double>(chances.size());
}

/// The share by which perplexity falls when the model sees `to` tokens instead of `from`.
double gainFromContext(const Subject& subject) {
    const ContextReport report(subject.cache, {subject.run},
                               {.longest = std::max<size_t>(1, subject.options.count("to"))}, subject.progress);
    const std::vector<ContextReport::Point>& points = report.rows.front().points;
    const auto from =
        std::ranges::find_if(points, [&](const auto& point) { return point.context >= subject.options.count("from"); });
    return from == points.end() ? 0 : 1 - points.back().perplexity / from->perplexity;
}

double rescoredErrors(const Subject& subject) {
    const Rescoring rescoring(*subject.model<CausalLm>(), readNbest(subject.options.text("lists")), subject.progress);
    return rescoring.wordErrorRate(subject.options.real("weight"));
}

double whollyRight(const Subject& subject) {
    const size_t longest = std::max<size_t>(1, subject.options.count("to"));
    const LengthReport report(subject.cache, {subject.run}, longest, LengthReport::usualExamples, subject.progress);
    const auto shortest = static_cast<ptrdiff_t>(std::clamp<size_t>(subject.options.count("from"), 1, longest));
    return Spread::of({report.rows.front().right.begin() + shortest - 1, report.rows.front().right.end()}).mean;
}

double decodingFigure(const Subject& subject) {
    const auto other = [&](const char* option) {
        const std::string id = subject.options.text(option);
        return id.empty() ? std::nullopt : std::optional(findRun(subject.workspace, id));
    };
    const Decoded decoded(
        subject.cache,
        {subject.run, subject.options.text("text"), declaredAmong(generationDeclaration(), subject.options.json()),
         other("draft"), other("judge")},
        subject.progress);
    const std::string figure = subject.options.text("figure");
    if (figure == "passes") return static_cast<double>(decoded.made.passes.size());
    if (figure == "perplexity") return decoded.judged ? decoded.judged->value() : NAN;
    const std::optional<size_t> novel = decoded.novel();
    return novel ? static_cast<double>(*novel) / subject.options.real("samples") : NAN;
}

}  // namespace

std::vector<Measure> languageMeasures() {
    const Setting text = measureOption("text", "");
    const Declaration range{measureOption("from", 1), {.name = "to", .initial = 16, .min = 1, .max = 500}};
    return {{"probability", {text, measureOption("word", "")}, chanceOfWord},
            {"perplexity", {text}, typedPerplexity},
            {"zeros", {}, shareOfZeros},
            {"context-gain", range, gainFromContext},
            {"word-errors",
             {{.name = "lists", .initial = builtinLists[0], .choices = {builtinLists.begin(), builtinLists.end()}},
              measureOption("weight", 0.5)},
             rescoredErrors},
            {"answers", range, whollyRight},
            {"decoding",
             Declaration{{.name = "figure", .initial = "passes", .choices = {"passes", "perplexity", "novel"}},
                         text,
                         measureOption("draft", ""),
                         measureOption("judge", "")} +
                 generationDeclaration(),
             decodingFigure}};
}

}  // namespace lexiscope
