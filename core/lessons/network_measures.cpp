// Measures of what happens inside networks.

#include <algorithm>

#include "core/eval/word_query.h"
#include "core/eval/word_states.h"
#include "core/lessons/measures.h"
#include "core/queries/attention/patch_attention.h"
#include "core/queries/compare/kept_costs.h"
#include "core/queries/layers/find_uses.h"
#include "core/runs/seeds.h"

namespace lexiscope {
namespace {

using Subject = Measure::Subject;

/// How far a word's top vector lies from itself in another sentence: |a − b| over the longer of the two.
double wordShift(const Subject& subject) {
    const auto model = subject.model<Contextual>();
    const std::string word = subject.options.text("word");
    const auto stateIn = [&](const char* option) {
        const Words words = wordsOf(subject.options.text(option));
        const size_t place = std::ranges::find(words, word) - words.begin();
        if (place == words.size())
            throw Error("{} lacks the word {}.", inQuotes(subject.options.text(option)), inQuotes(word));
        const std::vector<Matrix> layers = WordStates(*model).of({&words, 1}, 1);
        return Vector(layers.back().row(place).begin(), layers.back().row(place).end());
    };
    Vector first = stateIn("text");
    const Vector second = stateIn("edited");
    const float longer = std::max(norm(first), norm(second));
    addScaled(first, -1, second);
    return std::round(1e4 * norm(first) / longer) / 1e4;  // anything less is rounding in the sums
}

/// The mean cosine of uses that share a sense, less that of uses that do not, over some words.
double senseGap(const Subject& subject) {
    std::vector<double> gaps;
    for (const std::string& word : listedWords(subject.options.text("words"))) {
        const WordUses found = findWordUses(subject.cache, subject.run, {word}, subject.progress);
        Words senses(found.uses.size());
        std::ranges::transform(found.uses, senses.begin(), &WordUse::sense);
        const WordUses::Likeness likeness =
            found.likeness(std::min(subject.options.count("layer"), found.outline.size() - 1), senses);
        if (const double gap = likeness.within - likeness.between; !std::isnan(gap)) gaps.push_back(gap);
    }
    return std::round(1e4 * Spread::of(gaps).mean) / 1e4;
}

double costGrowth(const Subject& subject) {
    const LayerCosts costs =
        keptCosts(subject.workspace, declaredAmong(costDeclaration(), subject.options.json()), subject.progress);
    const auto layer = std::ranges::find(costs.layers, subject.options.text("layer"), &LayerCosts::Layer::name);
    if (layer == costs.layers.end()) throw Error("No layer is called {}.", inQuotes(subject.options.text("layer")));
    return costs.growth(layer->seconds);
}

double cleanedPsnr(const Subject& subject) {
    const PatchAttention attention(drawnPicture(), subject.options);
    const std::string scope = subject.options.text("scope");
    if (scope == "none") return psnr(attention.original(), attention.noisy());
    return attention
        .clean(scope == "local" ? PatchAttention::Scope::Local : PatchAttention::Scope::Global, subject.progress)
        .psnr;
}

}  // namespace

std::vector<Measure> networkMeasures() {
    return {{"shift", {measureOption("word", ""), measureOption("text", ""), measureOption("edited", "")}, wordShift},
            {"sense-gap", {measureOption("words", ""), measureOption("layer", 0)}, senseGap},
            {"growth", Declaration{measureOption("layer", "")} + costDeclaration(), costGrowth, false, false},
            {"psnr",
             Declaration{{.name = "scope", .initial = "local", .choices = {"none", "local", "global"}}} +
                 patchDeclaration(),
             cleanedPsnr, false}};
}

}  // namespace lexiscope
