#include "core/models/transformer/transformer_model.h"

#include "core/models/common/attention_hooks.h"

namespace lexiscope::neural {
namespace {

/// Gives each query head a copy of the keys or values that it shares: from (T, G·D) to (T, H·D).
Matrix repeatedForGroups(const Matrix& shared, const TransformerConfig& config) {
    const size_t size = config.headSize();
    Matrix all(shared.rows(), config.heads * size);
    for (size_t row = 0; row < all.rows(); ++row) {
        for (size_t head = 0; head < config.heads; ++head)
            std::ranges::copy(shared.row(row).subspan(head / (config.heads / config.kvHeads()) * size, size),
                              &all.row(row)[head * size]);
    }
    return all;
}

}  // namespace

nn::Tape::Hook ablateHeads(const TransformerConfig& config, const Heads& ablated) {
    for (const Head head : ablated) head.requireAmong(config.layers, config.heads);
    return [ablated, size = config.headSize()](size_t layer, const nn::Value& z) {
        for (const Head head : ablated) {
            for (size_t row = 0; head.layer == layer && row < z.rows(); ++row)
                std::fill_n(z.row(row) + head.index * size, size, 0.0F);
        }
        return z;
    };
}

Attention::Shape TransformerModel::shape() const {
    const TransformerConfig& config = transformer().config();
    return {config.layers, config.heads, config.causal, config.heads / config.kvHeads(),
            config.positions == TransformerConfig::Positions::Rotary};
}

Pass TransformerModel::passPredicting(Encoding& encoding, size_t position) const {
    if (symbols() == nullptr) throw Error("This model makes vectors, and has no layer that predicts words.");
    if (position >= encoding.size() + (shape().causal ? 1 : 0))
        throw Error("There is no token {}: the text has {}.", position + 1, encoding.size());
    const auto row = static_cast<uint32_t>(hide(encoding, position));
    return {.sequences = {encoding.size()}, .outputRows = {row}};
}

std::vector<Contextual::LayerShape> TransformerModel::layerShapes() const {
    const size_t width = transformer().config().width;
    std::vector<LayerShape> result{{"input", width, LayerShape::Reach::Token}};
    while (result.size() <= shape().layers)
        result.push_back({fmt::format("layer {}", result.size()), width,
                          shape().causal ? LayerShape::Reach::Forward : LayerShape::Reach::Whole});
    return result;
}

std::vector<Matrix> TransformerModel::hiddenStates(std::span<const Encoding> encodings, int threads) const {
    Pass pass;
    Vector embeddings;
    nn::Tape tape(parameters(), threads);
    for (const Encoding& encoding : encodings) {
        const nn::Value own = inputs(tape, encoding);
        embeddings.insert(embeddings.end(), own.values().begin(), own.values().end());
        pass.sequences.push_back(embeddings.size() / own.columns());
    }
    std::vector<Matrix> states;
    tape.observe("resid_pre", [&](const nn::Value& x) { states.push_back(copyOf(x)); });
    states.push_back(copyOf(transformer()(tape.constant(embeddings, pass.sequences.back()), pass)));
    return states;
}

AttentionTrace TransformerModel::attend(const Encoding& encoding, const Heads& ablated) const {
    if (encoding.tokens.empty()) throw Error("The text has no tokens.");
    AttentionTrace trace{encoding, encoding, shape().heads};
    nn::Tape tape(parameters(), availableThreads());
    recordAttention(tape, trace);
    tape.hooks["z"] = ablateHeads(transformer().config(), ablated);
    const nn::Value states = transformer()(inputs(tape, encoding), {{encoding.size()}});
    for (AttentionTrace::Layer& layer : trace.layers) {
        layer.keys = repeatedForGroups(layer.keys, transformer().config());
        layer.values = repeatedForGroups(layer.values, transformer().config());
    }
    if (encoding.isPair()) trace.nextSentence = nextSentenceProbability(states);
    return trace;
}

Attention::Adjustment TransformerModel::adjustment(Head head, size_t query, size_t key) const {
    const nn::AttentionMask mask = transformer().config().mask(head.layer);
    return {key < mask.first(query) || key >= mask.end(query, SIZE_MAX),
            transformer().relativeBias(parameters(), head.layer, head.index, query, key)};
}

std::array<Attention::Distribution, 2> TransformerModel::predict(const Encoding& encoding, size_t position,
                                                                 const Heads& ablated) const {
    Encoding hidden = encoding;
    const Pass pass = passPredicting(hidden, position);
    const Transformer& stack = transformer();
    const nn::Tape::Hook ablation = ablateHeads(stack.config(), ablated);
    // Both predictions share the blocks below the first ablated head.
    const size_t fork = ablated.empty() ? 0 : ablated.begin()->layer;
    nn::Tape tape(parameters(), availableThreads());
    const nn::Value shared = stack.runBlocks(stack.addPositions(inputs(tape, hidden), pass), 0, fork, pass);
    const auto predict = [&] {
        return distribution(stack.finalNorm(stack.runBlocks(shared, fork, shape().layers, pass)));
    };
    const Distribution whole = predict();
    tape.hooks["z"] = ablation;
    return {whole, ablated.empty() ? whole : predict()};
}

std::vector<Attention::Distribution> TransformerModel::logitLens(const Encoding& encoding, size_t position,
                                                                 const Heads& ablated) const {
    Encoding hidden = encoding;
    const Pass pass = passPredicting(hidden, position);
    std::vector<Distribution> distributions;
    nn::Tape tape(parameters(), availableThreads());
    tape.hooks["z"] = ablateHeads(transformer().config(), ablated);
    tape.observe("resid_pre", [&](const nn::Value& x) {
        distributions.push_back(distribution(transformer().finalNorm(gather(x, pass.outputRows))));
    });
    distributions.push_back(distribution(transformer()(inputs(tape, hidden), pass)));
    return distributions;
}

Readout TransformerModel::readOut(nn::Tape& tape, const Encoding& encoding, size_t position) const {
    return outputHead(transformer()(inputs(tape, encoding),
                                    {.sequences = {encoding.size()}, .outputRows = {static_cast<uint32_t>(position)}}));
}

ForwardPass TransformerModel::trace(const Encoding& encoding, size_t position) const {
    nn::Tape tape(parameters(), availableThreads());
    PassRecorder pass(tape, parameters(), encoding, position);
    const nn::Value states = transformer()(inputs(tape, encoding), {{encoding.size()}});  // (T, C)
    const size_t last = transformer().describe(pass, outputs() != nullptr);
    if (outputs() != nullptr) {
        const Readout readout = outputHead(gather(states, {static_cast<uint32_t>(position)}));
        pass.output(describeHead(pass, last), readout);
    }
    ForwardPass whole = pass.finish();
    for (PassStep& step : whole.steps) {
        if (step.kind != PassStep::Kind::AttentionWeights) continue;
        step.adjustment = [this, layer = whole.layerOf(step) - 1](size_t head, size_t query, size_t key) {
            return adjustment({layer, head}, query, key);
        };
    }
    return whole;
}

}  // namespace lexiscope::neural
