#include "core/models/transformer/bert_network.h"

namespace lexiscope::neural {

void BertBatch::add(const Encoding& encoding) {
    for (const Encoding::Token& token : encoding.tokens) {
        tokens.push_back(token.id);
        segments.push_back(token.segment);
    }
    ends.push_back(tokens.size());
}

BertNetwork::BertNetwork(const BertConfig& bertConfig)
    : config(bertConfig),
      embedding(parameters.declare("vectors", config.vocabulary, config.transformer.width, {0.03F})),
      transformer(parameters, config.transformer) {
    using Parameters = nn::Parameters;
    const size_t width = config.transformer.width;
    if (config.segments > 0) segments_ = parameters.declare("segments", config.segments, width, {0.03F});
    if (config.predictsTokens) {
        tokens_ = {{parameters, "head.dense", width, width, std::nullopt,
                    config.transformer.biases.mlp ? std::optional(0.0F) : std::nullopt},
                   nn::Norm(parameters, "head.norm", width, config.transformer.normEpsilon, config.transformer.norm),
                   parameters.usedAs(
                       Parameters::Use::Both,
                       config.tied ? embedding : parameters.declare("output.weight", config.vocabulary, width, {})),
                   parameters.declare("output.bias", config.vocabulary, 1, {}, Parameters::Decay::Exempt)};
    }
    if (config.predictsNext) {
        next_ = {{parameters, "pooler", width, width},
                 std::nullopt,
                 parameters.declare("next.weight", 2, width, {0.02F}),
                 parameters.declare("next.bias", 2, 1, {}, Parameters::Decay::Exempt)};
    }
}

void BertNetwork::initialise(const Random& random, const std::vector<uint64_t>& counts) {
    parameters.initialise(random);
    std::ranges::transform(counts, parameters.writable(required(tokens_).bias),
                           [](uint64_t count) { return std::log1p(count); });
    // From a random start, a small BERT spends its first minutes learning which positions are adjacent.
    transformer.initialiseMimetically(parameters);
}

const BertNetwork::Output& BertNetwork::required(const std::optional<Output>& output) {
    if (!output) throw Error("This model makes vectors, and has no layer that predicts.");
    return *output;
}

nn::Value BertNetwork::inputs(nn::Tape& tape, const BertBatch& batch) const {
    nn::Value vectors = tape.hook("embed", gather(tape(embedding), batch.tokens));
    if (!segments_) return vectors;
    // RoBERTa has one segment embedding for both texts.
    const nn::Indices segments = config.segments > 1 ? batch.segments : nn::Indices(batch.tokens.size());
    return vectors + tape.hook("segment_embed", gather(tape(*segments_), segments));
}

nn::Value BertNetwork::tokenFeatures(const nn::Value& states) const {
    const Output& output = required(tokens_);
    const nn::Tape& tape = states.tape();
    const nn::Value features =
        tape.hook("head_act", activate(config.transformer.activation, tape.hook("head_dense", output.dense(states))));
    return output.norm ? tape.hook("head_norm", (*output.norm)(features)) : features;
}

nn::Value BertNetwork::nextFeatures(const nn::Value& states) const {
    return activate(nn::Activation::Tanh, required(next_).dense(states));
}

std::vector<TargetScore> scoreTargets(const nn::Value& features, const nn::OutputLayer& classes,
                                      const nn::Indices& targets) {
    const nn::Value logits = linear(features, classes.weights, classes.bias);
    std::vector<TargetScore> scores(targets.size());
    for (size_t row = 0; row < targets.size(); ++row) {
        const double own = logits.row(row)[targets[row]];
        const auto [highest, sum] = kernels::exponentiate(logits.row(row), 1, logits.columns());
        scores[row] = {std::exp(own - highest) / sum, own == highest};
    }
    return scores;
}

}  // namespace lexiscope::neural
