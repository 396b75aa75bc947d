#include "core/models/transformer/bert_model.h"

#include "core/base/threads.h"
#include "core/models/common/stored_vocabulary.h"

namespace lexiscope::neural {

EncoderModel::EncoderModel(const BertConfig& config, const Tensors& weights, const nn::Parameters::Source& source)
    : DenseVectors(weights, std::nullopt, SIZE_MAX), tokenizer_(loadTokenizer(weights)), network_(config) {
    network_.parameters.loadForInference(source);
}

std::optional<WordId> EncoderModel::find(std::string_view word) const {
    const auto whole = tokenizer_.wholeWord(word);
    return whole ? whole : DenseVectors::find(word);
}

nn::Value EncoderModel::inputs(nn::Tape& tape, const Encoding& encoding) const {
    BertBatch batch;
    batch.add(encoding);
    return network_.inputs(tape, batch);
}

size_t EncoderModel::hide(Encoding& encoding, size_t position) const {
    const auto mask = tokenizer_.idOf(tokenizer_.rules().mask);
    if (!mask) throw Error("This model's vocabulary has no mask token.");
    encoding.tokens.at(position).id = *mask;
    return position;
}

size_t EncoderModel::readoutPosition(const Encoding& encoding) const {
    size_t last = 0;
    for (size_t position = 0; position < encoding.size(); ++position) {
        if (encoding.tokens[position].name == tokenizer_.rules().mask) return position;
        if (!encoding.tokens[position].special) last = position;
    }
    return last;
}

size_t EncoderModel::describeHead(PassRecorder& pass, size_t states) const {
    const TransformerConfig& config = network_.config.transformer;
    pass.narrow();
    const size_t dense = pass.linear("head_dense", "Dense layer", states, "head.dense");
    return pass.norm("head_norm", pass.activation("head_act", dense, config.activation), "head.norm",
                     config.normEpsilon, config.norm);
}

std::optional<double> EncoderModel::nextSentenceProbability(const nn::Value& states) const {
    if (!network_.config.predictsNext) return std::nullopt;
    return scoreTargets(network_.nextFeatures(gather(states, {0})), network_.nextClasses(states.tape()),
                        {BertNetwork::Follows})[0]
        .probability;
}

std::vector<std::vector<double>> BertModel::fillAll(const Encoding& encoding,
                                                    const std::vector<size_t>& positions) const {
    Encoding hidden = encoding;
    nn::Indices rows(positions.size());
    std::ranges::transform(positions, rows.begin(), [&](size_t position) { return hide(hidden, position); });
    BertBatch batch;
    batch.add(hidden);
    nn::Tape tape(parameters(), availableThreads());
    const nn::OutputLayer classes = network().tokenClasses(tape);
    const nn::Value logits =
        linear(network().tokenFeatures(network().states(tape, batch, rows)), classes.weights, classes.bias);
    std::vector<std::vector<double>> distributions;
    for (size_t row = 0; row < rows.size(); ++row)
        nn::softmax(distributions.emplace_back(logits.row(row), logits.row(row + 1)));
    return distributions;
}

std::vector<MaskedLm::MaskedPrediction> BertModel::predictEachMasked(const Encoding& encoding,
                                                                     const Progress& progress) const {
    std::vector<MaskedPrediction> predictions;
    for (size_t position = 0; position < encoding.size(); ++position) {
        const Encoding::Token& token = encoding.tokens[position];
        if (!token.special && token.name != pieces().rules().mask && token.name != pieces().rules().unknown)
            predictions.push_back({position});
    }
    constexpr size_t tokensAtOnce = 384;
    const size_t together = std::max<size_t>(1, tokensAtOnce / encoding.size());
    nn::Tape tape(parameters(), availableThreads());
    for (size_t first = 0; first < predictions.size(); first += together) {
        progress.step("Masking each token", static_cast<double>(first) / static_cast<double>(predictions.size()));
        const auto some = std::span(predictions).subspan(first, std::min(together, predictions.size() - first));
        BertBatch batch;
        nn::Indices rows;
        nn::Indices targets;
        for (const MaskedPrediction& each : some) {
            Encoding hidden = encoding;
            rows.push_back(batch.tokens.size() + hide(hidden, each.position));
            targets.push_back(encoding.tokens[each.position].id);
            batch.add(hidden);
        }
        const std::vector<TargetScore> scores = scoreTargets(
            network().tokenFeatures(network().states(tape, batch, rows)), network().tokenClasses(tape), targets);
        for (size_t i = 0; i < some.size(); ++i)
            some[i] = {some[i].position, scores[i].probability, scores[i].isTopOne};
    }
    return predictions;
}

}  // namespace lexiscope::neural
