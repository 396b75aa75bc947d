#include "core/models/common/next_token.h"

#include <cmath>

#include "core/base/strings.h"
#include "core/eval/perplexity.h"
#include "core/eval/validation_sample.h"
#include "core/models/common/neural_lm.h"
#include "core/models/common/stored_vocabulary.h"
#include "core/nn/training.h"

namespace lexiscope::neural {
namespace {

/// Evenly spaced passages, each from the start of a sentence, or all of a short text.
LmText passagesOf(const LmText& text, const Lexicon& lexicon) {
    constexpr size_t passages = 16;
    if (text.tokens.size() <= passages * 512) return text;
    // Characters get about as many as the validation sample has, so that a short run is not spent on scoring.
    const size_t length = lexicon.textSettings().tokenizer == TextSettings::Tokenizer::Chars ? 256 : 512;
    LmText sample;
    for (size_t i = 0; i < passages; ++i) {
        const size_t position = (2 * i + 1) * (text.tokens.size() - length) / (2 * passages);
        const size_t into = text.sentenceBefore(position).size();
        const auto passage = std::span(text.tokens).subspan(position - (into < length ? into : 0), length);
        sample.tokens.insert(sample.tokens.end(), passage.begin(), passage.end());
    }
    return sample;
}

}  // namespace

NextToken::NextToken(const Architecture& architecture, const TrainingData& data, const Settings& settings)
    : architecture_(architecture),
      settings_(settings),
      lexicon_(Lexicon::build(*data.train, settings)),
      train_(lexicon_.encode(*data.train)),
      evaluated_{{"train", passagesOf(train_, lexicon_)}},
      network_(architecture, lexicon_.vocabulary(), settings),
      batch_(settings.count("batch")),
      length_(architecture.inputMode == InputMode::Ngram ? 1 : network_.context) {
    if (network_.bySentence) {
        if (!lexicon_.end())
            throw UsageError("--reads sentences needs an end-of-sentence token, so it cannot go with --marks none.");
        for (size_t begin = 0; const size_t end : train_.sentenceEnds) {
            for (; begin < end; begin += sentences_.back().size())
                sentences_.push_back(std::span(text()).subspan(begin, std::min(network_.context, end - begin)));
        }
        length_ = text().size() / sentences_.size() + 1;
    } else if (text().size() < std::max(tokensPerStep(), network_.context + 1)) {
        throw Error(
            "The training text has only {}, too few for a step of --batch {} and --context {}. Lower those, or add "
            "text.",
            countOf(text().size(), "token"), batch_, network_.context);
    }
    for (const char* role : {"valid", "test"}) {
        if (data.at(role)) evaluated_[role] = lexicon_.encode(*data.at(role));
    }
    if (const auto sample = data.valid ? validationSample(*data.valid, lexicon_.textSettings()) : std::nullopt)
        evaluated_["valid-sample"] = lexicon_.encode(*sample);
}

Estimate NextToken::sizes() {
    const size_t floats = network_.body->floatsPerToken();
    Estimate estimate = nn::measure(*this, settings_, floats + network_.output->floatsPerToken());
    // Scoring has no backward pass, and so needs half as much for each token.
    if (network_.inputMode == InputMode::Stream)
        estimate.memoryBytes +=
            sizeof(float) * floats / 2 * std::min(NeuralLm::streamTokensAtOnce, evaluationSize("train"));
    estimate.vocabulary = lexicon_.size();
    estimate.dimension = settings_.count("dim");
    return estimate;
}

void NextToken::initialise(const Random& random) {
    network_.parameters.initialise(random);
    network_.output->fit(network_.parameters, train_);
}

void NextToken::restore(const Tensors& weights) {
    network_.parameters.copy(weights);
    network_.output->restore(weights);
}

Tensors NextToken::constants() const {
    Tensors all = storeLexicon(lexicon_);
    all.merge(network_.output->constants());
    return all;
}

void NextToken::prepare(uint64_t step) {
    const uint64_t epoch = step / stepsPerEpoch();
    if (std::exchange(epoch_, epoch) == epoch) return;
    Random random = Random(settings_.count("seed")).fork(stableHash("epochs")).fork(epoch);
    offset_ = random.below(text().size());
    // A recurrent model's sequences continue from the previous step. Other models' sequences are shuffled.
    order_.resize(stepsPerEpoch() * batch_);
    for (size_t i = 0; i < order_.size(); ++i) order_[i] = i % batch_ * stepsPerEpoch() + i / batch_;
    if (network_.inputMode != InputMode::Stream) random.shuffle(order_);
}

nn::Value NextToken::sentenceLosses(nn::Tape& tape, size_t first, nn::Shard& shard) const {
    std::vector<std::span<const WordId>> own;
    while (own.size() < shard.end - shard.first)
        own.push_back(sentences_[order_[first + own.size()] % sentences_.size()]);
    // Shorter sentences are padded on the right, where the causal mask hides the padding.
    const size_t longest = std::ranges::max(own, {}, std::ranges::size).size();
    nn::Indices inputs(own.size() * longest, lexicon_.end().value_or(0));
    nn::Indices rows;
    nn::Indices targets;
    for (size_t sentence = 0; sentence < own.size(); ++sentence) {
        for (size_t i = 0; const WordId& token : own[sentence]) {
            rows.push_back(sentence * longest + i++);
            if (&token != text().data()) inputs[rows.back()] = *(&token - 1);
            targets.push_back(token);
        }
    }
    shard.tokens = targets.size();
    return network_.output->losses(gather(network_.states(tape, inputs, own.size(), {}), rows), targets);
}

nn::Value NextToken::losses(nn::Tape& tape, uint64_t step, nn::Shard& shard) const {
    const bool stream = network_.inputMode == InputMode::Stream;
    const size_t sequences = shard.end - shard.first;
    const size_t context = network_.context;
    const size_t first = step % stepsPerEpoch() * batch_ + shard.first;
    if (network_.bySentence) return sentenceLosses(tape, first, shard);
    nn::Indices inputs(sequences * context);
    nn::Indices targets(sequences * length_);
    for (size_t sequence = 0; sequence < sequences; ++sequence) {
        const auto at = [&, start = offset_ + order_[first + sequence] * length_](size_t i) {
            return text()[(start + i) % text().size()];
        };
        const auto rowOf = [&](size_t i, size_t length) {
            return stream ? i * sequences + sequence : sequence * length + i;
        };
        for (size_t i = 0; i < context; ++i) inputs[rowOf(i, context)] = at(i);
        for (size_t i = 0; i < length_; ++i) targets[rowOf(i, length_)] = at(context - length_ + i + 1);
    }
    shard.tokens = targets.size();
    if (step % stepsPerEpoch() == 0) shard.state.clear();
    return network_.output->losses(network_.states(tape, inputs, sequences, {stream ? &shard.state : nullptr}),
                                   targets);
}

size_t NextToken::evaluationSize(const std::string& role) const {
    return evaluated_.contains(role) ? evaluated_.at(role).tokens.size() : 0;
}

double NextToken::evaluationCost() const {
    // A recurrent network reads held-out text as one sequence, and so on one core. A sampled run's exact softmax
    // outweighs that, and is spread over all cores.
    const double serial =
        network_.inputMode == InputMode::Stream && settings_.json().value("softmax", "") != "sampled" ? 2.2 : 1;
    return serial * Objective::evaluationCost() * exactSoftmaxCost(settings_, lexicon_.size());
}

nn::Objective::Scores NextToken::evaluate(const std::string& role, const Tensors& weights,
                                          const Progress& progress) const {
    const Perplexity score =
        measurePerplexity(NeuralLm(architecture_, weights, settings_), evaluated_.at(role), progress);
    if (role == "train") return {{"perplexity", score.value()}};
    Scores scores = score.metrics();
    scores["loss"] = std::log(score.value());
    return scores;
}

}  // namespace lexiscope::neural
