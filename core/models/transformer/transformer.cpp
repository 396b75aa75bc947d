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
        const nn::Value table =
            positionEmbedding_ ? tape(*positionEmbedding_) : tape.constant(fixedPositions(config_, needed), needed);
        x = x + tape.hook("pos_embed", gather(table, positions));
    }
    x = tape.hook("embed_sum", x);
    return dropout(config_.preNorm ? x : tape.hook("ln_embed", outerNorm_(x)), config_.dropout);
}

nn::Value Transformer::runBlocks(nn::Value x, size_t firstLayer, size_t endLayer, const Pass& pass) const {
    if (pass.cache != nullptr) pass.cache->layers.resize(blocks_.size());
    for (size_t layer = firstLayer; layer < endLayer; ++layer) x = blocks_[layer].forward(x, pass);
    return x;
}

size_t Transformer::describe(PassRecorder& pass, bool hasOutput) const {
    pass.begin({"Embedding"});
    std::vector<size_t> parts;
    const auto part = [&](const char* hook, const char* title, const char* remark) {
        if (pass.saw(hook)) parts.push_back(pass.input(hook, title, remark));
    };
    part("embed", "Token embedding", "It is the token's row of the embedding matrix, which training learned.");
    part("task_embed", "Task token embedding",
         "Fine-tuning learned it for the tokens that frame the text. It is 0 for other tokens.");
    part("segment_embed", "Segment embedding",
         "It is a learned vector that tells the first text of a pair from the second.");
    part("pos_embed", "Position embedding",
         positionEmbedding_ ? "It is the position's row of a matrix that training learned."
                            : "It is a fixed sine or cosine of the position.");
    size_t x = parts.size() == 1 ? parts.front() : pass.add("embed_sum", "Sum", PassStep::Kind::Sum, parts);
    if (!config_.preNorm) x = pass.norm("ln_embed", x, "ln_e", config_.normEpsilon);
    for (size_t layer = 0; layer < blocks_.size(); ++layer) {
        pass.begin({fmt::format("Block {}", layer + 1), layer + 1});
        x = blocks_[layer].describe(pass, x);
    }
    if (hasOutput || config_.preNorm) pass.begin({"Output"});
    return config_.preNorm ? pass.norm("ln_final", x, "ln_f", config_.normEpsilon) : x;
}

}  // namespace lexiscope::neural
