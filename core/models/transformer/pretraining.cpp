#include "core/models/transformer/pretraining.h"

#include <numeric>

#include "core/base/threads.h"
#include "core/eval/masked_scores.h"
#include "core/models/common/stored_vocabulary.h"
#include "core/models/transformer/bert_model.h"
#include "core/nn/training.h"

namespace lexiscope::neural {
namespace {

struct Tally {
    double loss = 0;
    double count = 0;
    double right = 0;
    double predicted = 0;

    void add(const TargetScore& score, bool countsForAccuracy = true) {
        loss -= std::log(score.probability);
        ++count;
        right += countsForAccuracy && score.isTopOne ? 1 : 0;
        predicted += countsForAccuracy ? 1 : 0;
    }
};

/// The inputs of the two output layers. Either is empty if the batch has no targets for it.
struct BatchFeatures {
    BatchFeatures(const BertNetwork& network, nn::Tape& tape, const MaskedBatch& batch) {
        nn::Indices rows = batch.positions;
        for (size_t pair = 0; pair < batch.next.size(); ++pair) rows.push_back(pair == 0 ? 0 : batch.ends[pair - 1]);
        const nn::Value states = network.states(tape, batch, rows);
        std::iota(rows.begin(), rows.end(), 0);
        const auto firstPair = rows.end() - std::ssize(batch.next);
        if (!batch.positions.empty()) tokens = network.tokenFeatures(gather(states, {rows.begin(), firstPair}));
        if (!batch.next.empty()) next = network.nextFeatures(gather(states, {firstPair, rows.end()}));
    }

    nn::Value tokens;
    nn::Value next;
};

struct ScoredBatch {
    MaskedBatch batch;
    std::vector<TargetScore> tokens;
    std::vector<TargetScore> next;
};

}  // namespace

BertConfig trainedBertConfig(const Settings& settings, size_t vocabulary) {
    return {.transformer = bertOptions.with(settings),
            .vocabulary = vocabulary,
            .predictsNext = settings.text("objective") == "both"};
}

Pretraining::Pretraining(const TrainingData& data, const Settings& settings)
    : data_(data),
      settings_(settings),
      tokenizer_(PieceTokenizer::learn(*data.train, settings)),
      network_(trainedBertConfig(settings, tokenizer_.vocabulary().size())),
      batch_(settings.count("batch")) {
    for (const auto& [role, name] : {std::pair{"train", "training"}, {"valid", "validation"}, {"test", "test"}}) {
        if (!data.at(role)) continue;
        if (maskers_.try_emplace(role, tokenizer_, *data.at(role), settings).first->second.size() > 0) continue;
        if (!network_.config.predictsNext) throw Error("The {} text has no word that can be masked.", name);
        throw Error(
            "No sentence of the {} text has another after it in its document, so there is no next sentence to predict. "
            "Use --objective masked, or --documents file.",
            name);
    }
}

Estimate Pretraining::sizes() {
    const BertConfig& config = network_.config;
    const double logits =
        (isUnmasked(settings_) ? 1 : settings_.real("mask-rate")) * static_cast<double>(config.vocabulary);
    Estimate estimate =
        nn::measure(*this, settings_, config.transformer.floatsPerToken() + static_cast<size_t>(logits));
    estimate.vocabulary = config.vocabulary;
    estimate.dimension = config.transformer.width;
    estimate.demonstration = isUnmasked(settings_);
    if (estimate.demonstration) estimate.warnings.emplace_back(demonstrationNotice);
    return estimate;
}

Tensors Pretraining::constants() const {
    return storeTokenizer(tokenizer_);
}

uint64_t Pretraining::stepsPerEpoch() const {
    // A pair reads two sentences, so half as many make an epoch.
    return (training().size() - 1) / (batch_ * (network_.config.predictsNext ? 2 : 1)) + 1;
}

void Pretraining::prepare(uint64_t step) {
    const uint64_t epoch = step / stepsPerEpoch();
    if (std::exchange(epoch_, epoch) == epoch) return;
    order_.resize(training().size());
    std::iota(order_.begin(), order_.end(), 0);
    Random(settings_.count("seed")).fork(stableHash("epochs")).fork(epoch).shuffle(order_);
}

nn::Value Pretraining::losses(nn::Tape& tape, uint64_t step, nn::Shard& shard) const {
    const Random masks = Random(settings_.count("seed")).fork(stableHash("masks")).fork(step);
    MaskedBatch batch;
    for (size_t i = shard.first; i < shard.end; ++i)
        training().add(order_[(step % stepsPerEpoch() * batch_ + i) % order_.size()], masks.fork(i), batch);
    shard.tokens = batch.tokens.size();

    const BatchFeatures features(network_, tape, batch);
    const nn::Value ofTokens =
        features.tokens ? crossEntropy(features.tokens, network_.tokenClasses(tape), batch.targets) : nn::Value();
    const nn::Value ofNext =
        features.next ? crossEntropy(features.next, network_.nextClasses(tape), batch.next) : nn::Value();
    return !ofNext ? ofTokens : !ofTokens ? ofNext : concatRows(ofTokens, ofNext);
}

size_t Pretraining::examplesScored(const std::string& role) const {
    const size_t tokens = role == "train" ? 20000 : role == "valid" ? 60000 : 600000;
    return maskers_.contains(role) ? std::min(maskers_.at(role).size(), tokens / maskers_.at(role).meanLength() + 1)
                                   : 0;
}

size_t Pretraining::evaluationSize(const std::string& role) const {
    return examplesScored(role) * training().meanLength();
}

nn::Objective::Scores Pretraining::evaluate(const std::string& role, const Tensors& weights,
                                            const Progress& progress) const {
    const BertModel model(network_.config, weights, nn::Parameters::sourceOf(weights));
    const BertNetwork& network = model.network();
    const Masker& masker = maskers_.at(role);
    const size_t examples = examplesScored(role);
    constexpr size_t together = 12;
    std::vector<ScoredBatch> batches((examples - 1) / together + 1);
    // The examples and their masks are the same for every seed and snapshot.
    parallelFor(examples, together, [&](size_t begin, size_t end) {
        ScoredBatch& own = batches[begin / together];
        for (size_t i = begin; i < end; ++i) masker.add(i * masker.size() / examples, Random(0).fork(i), own.batch);
        nn::Tape tape(network.parameters);
        const BatchFeatures features(network, tape, own.batch);
        if (features.tokens) own.tokens = scoreTargets(features.tokens, network.tokenClasses(tape), own.batch.targets);
        if (features.next) own.next = scoreTargets(features.next, network.nextClasses(tape), own.batch.next);
    });
    const auto mask = tokenizer_.idOf(tokenizer_.rules().mask);
    Tally tokens;
    Tally next;
    for (const ScoredBatch& each : batches) {
        for (size_t i = 0; i < each.tokens.size(); ++i)
            tokens.add(each.tokens[i], isUnmasked(settings_) || each.batch.tokens[each.batch.positions[i]] == mask);
        for (const TargetScore& score : each.next) next.add(score);
    }
    if (isUnmasked(settings_)) {
        const Perplexity hidden = measurePseudoPerplexity(model, sampleSentences(*data_.at(role)), progress);
        Scores scores{{"unmasked_accuracy", tokens.right / tokens.predicted},
                      {"masked_accuracy", hidden.accuracy.value_or(0)}};
        if (role != "train") scores["loss"] = tokens.loss / tokens.count;
        return scores;
    }
    Scores scores{{"masked_loss", tokens.loss / tokens.count}};
    if (tokens.predicted > 0) scores["masked_accuracy"] = tokens.right / tokens.predicted;
    if (next.count > 0)
        scores.insert(
            {{"next_sentence_loss", next.loss / next.count}, {"next_sentence_accuracy", next.right / next.count}});
    if (role == "train") return scores;
    scores["loss"] = (tokens.loss + next.loss) / (tokens.count + next.count);
    scores.merge(measurePseudoPerplexity(model, sampleSentences(*data_.at(role)), progress).metrics());
    return scores;
}

}  // namespace lexiscope::neural
