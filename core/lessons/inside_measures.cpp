#include <numeric>

#include "core/lessons/measures.h"
#include "core/queries/compare/eval.h"
#include "core/queries/inside/attribute.h"
#include "core/queries/inside/heads.h"
#include "core/queries/inside/patch.h"
#include "core/queries/inside/saliency.h"
#include "core/queries/knowledge/surprisal.h"
#include "core/queries/knowledge/weat.h"
#include "core/text/builtin.h"

namespace lexiscope {
namespace {

/// Returns the item that an option numbers from 1.
template <typename Item>
const Item& numberedBy(const Measure::Subject& subject, const std::string& option, const std::vector<Item>& items) {
    const size_t number = subject.options.count(option);
    if (number > items.size()) throw Error("There is no {} {}. The last is {}.", option, number, items.size());
    return items[number - 1];
}

double bestHeadScore(const Measure::Subject& subject) {
    return std::ranges::max(subject.ask<HeadFinder>({}, subject.options.json())->repeats.value().byHead);
}

double layerShareOfLogit(const Measure::Subject& subject) {
    const auto found = subject.ask<LogitAttribution>({subject.options.text("text")}, subject.options.json());
    const std::vector<double>& heads = numberedBy(subject, "layer", found->heads);
    return std::reduce(heads.begin(), heads.end());
}

double shareRestored(const Measure::Subject& subject) {
    Json given = subject.options.json();
    given["what"] = "residual";
    const auto found =
        subject.ask<ActivationPatching>({subject.options.text("text"), subject.options.text("corrupted")}, given);
    const double restored =
        found->restored(numberedBy(subject, "position", numberedBy(subject, "layer", found->effects.patched)));
    if (std::isnan(restored)) throw Error("{}", found->notice);
    return restored;
}

double fallWithoutToken(const Measure::Subject& subject) {
    return numberedBy(subject, "token",
                      subject.ask<Saliency>({subject.options.text("text")}, subject.options.json())->scores);
}

double minimalPairAccuracy(const Measure::Subject& subject) {
    const auto found = subject.ask<Evaluation>({}, {{"minimal-pairs", builtinMinimalPairs().source}});
    const MinimalPairScores& scores = found->minimalPairs.value();
    const std::string phenomenon = subject.options.text("phenomenon");
    if (phenomenon.empty()) return scores.total.accuracy();
    const auto group = std::ranges::find(scores.groups, phenomenon, &MinimalPairScores::Tally::name);
    if (group == scores.groups.end()) throw Error("The built-in pairs have no phenomenon {}.", inQuotes(phenomenon));
    return group->accuracy();
}

double lastWordSurprisal(const Measure::Subject& subject) {
    const WordSurprisal last = subject.ask<Surprisal>({subject.options.text("text")})->texts.front().back();
    if (last.unknown) throw Error("{} is not in this run's vocabulary.", inQuotes(last.word));
    return last.bits;
}

double associationEffect(const Measure::Subject& subject) {
    return subject.ask<Weat>({}, subject.options.json())->test.effectSize;
}

}  // namespace

std::vector<Measure> insideMeasures() {
    const Declaration text{measureOption("text", "")};
    const Declaration layer{countOption("layer", 1, "", 1)};
    Declaration lists;
    for (size_t i = 0; i < Weat::listOptions.size(); ++i)
        lists.push_back(measureOption(Weat::listOptions.at(i), Weat::exampleLists.at(i)));
    return {{"head-score", only(signatureOf<HeadFinder>().options, {"score"}), bestHeadScore},
            {"logit-share", text + logitTargetOptions() + layer, layerShareOfLogit},
            {"restored",
             text + logitTargetOptions() + layer +
                 Declaration{measureOption("corrupted", ""), countOption("position", 1, "", 1)},
             shareRestored},
            {"occlusion", text + Declaration{measureOption("answer", ""), countOption("token", 1, "", 1)},
             fallWithoutToken},
            {"minimal-pairs", {measureOption("phenomenon", "")}, minimalPairAccuracy},
            {"surprisal", text, lastWordSurprisal},
            {"association", lists, associationEffect}};
}

}  // namespace lexiscope
