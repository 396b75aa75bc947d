// Measures of what happens inside networks.

#include "core/eval/word_query.h"
#include "core/lessons/measures.h"
#include "core/queries/attention/embed.h"
#include "core/queries/attention/picture.h"
#include "core/queries/compare/costs.h"
#include "core/queries/layers/uses.h"
#include "core/runs/seeds.h"

namespace lexiscope {
namespace {

using Subject = Measure::Subject;

/// How far a word's top embedding lies from that of the same word in another sentence: |a − b| over the longer of the
/// two.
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

/// The mean cosine of uses that share a sense, less that of uses that do not, over some words.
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

}  // namespace

std::vector<Measure> networkMeasures() {
    return {{"shift", {measureOption("word", ""), measureOption("text", ""), measureOption("edited", "")}, wordShift},
            {"sense-gap", {measureOption("words", ""), measureOption("layer", 0)}, senseGap},
            {"growth", Declaration{measureOption("layer", "")} + costDeclaration(), costGrowth, false, false},
            {"psnr", Declaration{choiceOption("scope", {"local", "none", "global"}, "")} + patchDeclaration(),
             cleanedPsnr, false}};
}

}  // namespace lexiscope
