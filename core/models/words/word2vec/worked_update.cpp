#include "core/models/words/word2vec/worked_update.h"

#include <cmath>

namespace lexiscope::word2vec {
namespace {

using Goal = Options::Goal;
using BinaryPrediction = Stepwise::Update::BinaryPrediction;

Vector meanOf(const std::vector<Stepwise::Update::VectorChange>& inputs, Vector Stepwise::Update::VectorChange::*when) {
    Vector mean(inputs.front().before.size());
    for (const auto& input : inputs) addScaled(mean, 1 / static_cast<float>(inputs.size()), input.*when);
    return mean;
}

/// Sets each target's probability before or after the update, and returns the loss.
double answerAll(std::vector<BinaryPrediction>& predictions, const Vector& hidden, bool softmax, bool after) {
    std::vector<double> scores(predictions.size());
    std::ranges::transform(predictions, scores.begin(), [&](const BinaryPrediction& each) {
        return dot(hidden, after ? each.output.after : each.output.before) - each.offset;
    });
    const double top = std::ranges::max(scores);
    double total = 0;
    for (const double score : scores) total += std::exp(score - top);
    double loss = 0;
    for (size_t i = 0; i < predictions.size(); ++i) {
        const double probability = softmax ? std::exp(scores[i] - top) / total : 1 / (1 + std::exp(-scores[i]));
        (after ? predictions[i].probabilityAfter : predictions[i].probability) = probability;
        if (predictions[i].label > 0 || !softmax)
            loss -= std::log(predictions[i].label > 0 ? probability : 1 - probability);
    }
    return loss;
}

/// Describes the words below a node of the Huffman tree, as in "the, of… (42)".
std::string wordsBelow(const Objective& objective, const WordVectors& vectors, uint32_t node, size_t depth) {
    std::vector<Target> path(objective.maxTargets());
    std::vector<std::string> words;
    for (WordId word = 0; word < vectors.size(); ++word) {
        const size_t length = objective.writeTargets(
                                  word, [] { return 0U; }, path.data()) -
                              path.data();
        if (depth < length && path[depth].row == node) words.emplace_back(vectors.word(word));
    }
    return words.size() == 2 ? join(words, ", ")
                             : fmt::format("{}, {}… ({})", words[0], words[1], withCommas(words.size()));
}

std::vector<Target> targetsFor(const Objective& objective, const Options& options, WordId word, size_t words,
                               Random random) {
    std::vector<Target> targets(options.goal == Goal::Softmax ? words : objective.maxTargets() + 1);
    if (options.goal == Goal::Softmax) {
        for (uint32_t row = 0; row < words; ++row) targets[row] = {row, row == word ? 1.0F : 0.0F};
        return targets;
    }
    targets.resize(objective.writeTargets(
                       word, [&] { return objective.drawNegative(random); }, targets.data()) -
                   targets.data());
    return targets;
}

}  // namespace

TrainedVectors::TrainedVectors(const Tensors& weights, Architecture architecture, const Settings& settings)
    : DenseVectors(weights, TextSettings(settings)),
      options_(architecture, settings),
      learningRate_(settings.real("lr")) {
    if (!weights.contains("output")) return;
    output_ = weights.at("output");
    input_ = tensorNamed(weights, settings.text("embedding") == "sum" ? "input" : "vectors", 2);
    requireShape(input_, "input", {size(), options_.dimension});
    requireShape(*output_, "output", {size(), options_.dimension});
}

Stepwise::Update TrainedVectors::update(std::span<const WordId> sentence, size_t centre, size_t pair,
                                        uint64_t seed) const {
    if (!output_) throw Error("This snapshot has no output vectors.");
    Update result{.objective = options_.objective, .rate = learningRate_};
    for (size_t i = centre - std::min(centre, options_.window); i < sentence.size() && i <= centre + options_.window;
         ++i) {
        if (i != centre) result.window.push_back(i);
    }
    const bool cbow = options_.architecture == Architecture::Cbow;
    result.predictors = cbow ? result.window : std::vector{centre};
    result.target = cbow ? centre : result.window.at(pair % result.window.size());
    for (const size_t position : result.predictors) {
        const auto own = input_.values<float>().subspan(sentence[position] * dimension(), dimension());
        result.inputs.push_back(
            {std::string(word(sentence[position])), {own.begin(), own.end()}, {own.begin(), own.end()}});
    }
    const Vector hidden = meanOf(result.inputs, &Update::VectorChange::before);

    std::call_once(objectiveMade_, [&] { objective_.emplace(vocabulary().counts, options_); });
    const Objective& objective = *objective_;
    const bool softmax = options_.goal == Goal::Softmax;
    const std::vector<Target> targets =
        targetsFor(objective, options_, sentence[result.target], size(), Random(seed).fork(centre).fork(pair));
    for (const auto& [index, label] : targets) {
        const auto own = output_->values<float>().subspan(index * hidden.size(), hidden.size());
        const size_t depth = result.predictions.size();
        const bool turn = options_.goal == Goal::Hierarchical;
        result.predictions.push_back(
            {.output = {turn ? wordsBelow(objective, *this, index, depth) : std::string(word(index)),
                        {own.begin(), own.end()},
                        {own.begin(), own.end()}},
             .role = turn        ? fmt::format("turn {}: {}", depth + 1, label > 0 ? "left" : "right")
                     : label > 0 ? (cbow ? "centre" : "context")
                     : softmax   ? "other"
                                 : "noise",
             .label = label,
             .score = dot(hidden, own),
             .offset = objective.offsets() != nullptr ? objective.offsets()[index] : 0});
    }
    result.loss = answerAll(result.predictions, hidden, softmax, false);

    // An embedding that occurs twice receives both updates.
    for (size_t i = 0; i < targets.size(); ++i) {
        const BinaryPrediction& asked = result.predictions[i];
        const auto error = static_cast<float>(learningRate_ * (asked.label - asked.probability));
        for (size_t j = softmax ? i : 0; j < (softmax ? i + 1 : targets.size()); ++j) {
            if (targets[j].row == targets[i].row) addScaled(result.predictions[j].output.after, error, hidden);
        }
        for (Update::VectorChange& input : result.inputs) {
            const auto times = std::ranges::count(result.inputs, input.name, &Update::VectorChange::name);
            addScaled(input.after, error * static_cast<float>(times), asked.output.before);
        }
    }
    result.lossAfter =
        answerAll(result.predictions, meanOf(result.inputs, &Update::VectorChange::after), softmax, true);
    if (softmax) {
        std::ranges::stable_sort(result.predictions, std::greater(),
                                 [](const BinaryPrediction& each) { return each.label + each.probability; });
    }
    return result;
}

}  // namespace lexiscope::word2vec
