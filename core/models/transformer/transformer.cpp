#include "core/models/transformer/transformer.h"

#include <algorithm>

#include "core/nn/rotary.h"

namespace lexiscope::neural {

Transformer::Transformer(nn::Parameters& parameters, const TransformerConfig& config) : config_(config) {
    if (!config.preNorm || config.normsEmbedding)
        embeddingNorm_.emplace(parameters, "ln_e", config.width, config.normEpsilon, config.norm);
    if (config.preNorm) finalNorm_.emplace(parameters, "ln_f", config.width, config.normEpsilon, config.norm);
    if (config.positions == TransformerConfig::Positions::Buckets)
        bucketBias_ = parameters.declare("position_bias.weight", positionBuckets * config.heads, 1, {},
                                         nn::Parameters::Decay::Exempt);
    if (config.learnsPositions())
        positionEmbedding_ = parameters.declare("wpe.weight", config.context, config.width, {0.02F});
    for (size_t layer = 0; layer < config.layers; ++layer) blocks_.emplace_back(parameters, config, layer);
}

void Transformer::initialiseMimetically(nn::Parameters& parameters) const {
    if (positionEmbedding_)
        std::ranges::copy(sinusoids(config_.context, config_.width, 10, 0.08),
                          parameters.writable(*positionEmbedding_));
    for (const Block& each : blocks_) {
        float* queries = parameters.writable(each.qkvWeights());
        const size_t size = config_.qkvWidths()[0] * config_.width;
        kernels::scale(queries, 1.5F, size);
        std::copy_n(queries, config_.qkvWidths()[1] * config_.width, queries + size);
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
    return dropout(embeddingNorm_ ? tape.hook("ln_embed", (*embeddingNorm_)(x)) : x, config_.dropout);
}

Pass Transformer::withPositions(nn::Tape& tape, Pass pass) const {
    if (config_.positions == TransformerConfig::Positions::Rotary) {
        size_t longest = 0;
        for (size_t start = 0; const size_t end : pass.sequences)
            longest = std::max(longest, end - std::exchange(start, end));
        const auto anglesOf = [&](const Rotary& rotary) {
            return rotaryAngles(tape, rotary.frequencies(config_.headSize()),
                                pass.cache != nullptr ? pass.cache->tokens() : 0, longest);
        };
        pass.angles = anglesOf(config_.rotary);
        pass.localAngles =
            config_.window == 0 || config_.localRotary == config_.rotary ? pass.angles : anglesOf(config_.localRotary);
    }
    if (bucketBias_) {
        constexpr auto reach = static_cast<ptrdiff_t>(greatestBucketDistance);
        nn::Indices rows;
        for (size_t head = 0; head < config_.heads; ++head) {
            for (ptrdiff_t distance = -reach; distance <= reach; ++distance)
                rows.push_back(bucketOf(distance) * config_.heads + head);
        }
        pass.relativeBias = gather(tape(*bucketBias_), rows, 2 * reach + 1);  // (H, distances)
    }
    return pass;
}

std::optional<double> Transformer::relativeBias(const nn::Parameters& parameters, size_t layer, size_t head,
                                                size_t query, size_t key) const {
    if (bucketBias_)
        return parameters[*bucketBias_].values[bucketOf(static_cast<ptrdiff_t>(key - query)) * config_.heads + head];
    const auto own = blocks_[layer].relativeBias();
    if (!own) return std::nullopt;
    const nn::Parameters::Entry& entry = parameters[*own];
    return entry.values[head * entry.columns + nn::offsetColumn(query, key, entry.columns)];
}

nn::Value Transformer::runBlocks(nn::Value x, size_t firstLayer, size_t endLayer, const Pass& pass) const {
    if (pass.cache != nullptr) pass.cache->layers.resize(blocks_.size());
    const Pass shared = withPositions(x.tape(), pass);
    for (size_t layer = firstLayer; layer < endLayer; ++layer) x = blocks_[layer].forward(x, shared);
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
    if (embeddingNorm_) x = pass.norm("ln_embed", x, "ln_e", config_.normEpsilon, config_.norm);
    for (size_t layer = 0; layer < blocks_.size(); ++layer) {
        pass.begin({fmt::format("Block {}", layer + 1), layer + 1});
        x = blocks_[layer].describe(pass, x);
    }
    if (hasOutput || config_.preNorm) pass.begin({"Output"});
    return config_.preNorm ? pass.norm("ln_final", x, "ln_f", config_.normEpsilon, config_.norm) : x;
}

}  // namespace lexiscope::neural
