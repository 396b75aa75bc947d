#include "core/models/transformer/transformer.h"

#include <algorithm>

namespace lexiscope::neural {

Transformer::Transformer(nn::Parameters& parameters, const TransformerConfig& config)
    : config_(config), outerNorm_(parameters, config.preNorm ? "ln_f" : "ln_e", config.width, config.normEpsilon) {
    if (config.positions == TransformerConfig::Positions::Learned)
        positionEmbedding_ = parameters.declare("wpe.weight", config.context, config.width, {0.02F});
    for (size_t layer = 0; layer < config.layers; ++layer) blocks_.emplace_back(parameters, config, layer);
}

void Transformer::initialiseMimetically(nn::Parameters& parameters) const {
    if (positionEmbedding_)
        std::ranges::copy(sinusoids(config_.context, config_.width, 10, 0.08),
                          parameters.writable(*positionEmbedding_));
    for (const Block& each : blocks_) {
        float* queries = parameters.writable(each.qkvWeights());
        const size_t size = config_.width * config_.width;
        kernels::scale(queries, 1.5F, size);
        std::copy_n(queries, size, queries + size);
    }
}

nn::Value Transformer::addPositions(const nn::Value& embeddings, const Pass& pass) const {
    nn::Tape& tape = embeddings.tape();
    nn::Value x = embeddings;  // (T, C)
    if (positionEmbedding_ || config_.positions == TransformerConfig::Positions::Sinusoidal) {
        nn::Indices positions;
        for (const size_t end : pass.sequences) {
            for (size_t position = pass.cache != nullptr ? pass.cache->tokens() : 0; positions.size() < end; ++position)
                positions.push_back(position);
        }
        const size_t needed = size_t{std::ranges::max(positions)} + 1;
        x = x + gather(positionEmbedding_ ? tape(*positionEmbedding_)
                                          : tape.constant(fixedPositions(config_, needed), needed),
                       positions);
    }
    return dropout(config_.preNorm ? x : outerNorm_(x), config_.dropout);
}

nn::Value Transformer::runBlocks(nn::Value x, size_t firstLayer, size_t endLayer, const Pass& pass) const {
    if (pass.cache != nullptr) pass.cache->layers.resize(blocks_.size());
    for (size_t layer = firstLayer; layer < endLayer; ++layer) x = blocks_[layer].forward(x, pass);
    return x;
}

}  // namespace lexiscope::neural
