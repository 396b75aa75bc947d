#include "core/models/transformer/block.h"

namespace lexiscope::neural {
namespace {

std::string tensorName(size_t layer, std::string_view part) {
    return fmt::format("h.{}.{}", layer, part);
}

/// The projections that write to the residual stream start small, so that its variance does not grow with depth.
float residualDeviation(const TransformerConfig& config) {
    return 0.02F / std::sqrt(2.0F * static_cast<float>(config.layers));
}

}  // namespace

// T is the number of tokens, C the width, H the number of heads, D = C / H the size of a head, and F the MLP's width.
nn::Value Block::forward(nn::Value x, const Pass& pass) const {
    nn::Tape& tape = x.tape();
    tape.layer = layer_;
    const bool preNorm = config_.preNorm;
    x = tape.hook("resid_pre", x);  // (T, C)

    // Self-attention: softmax(Q · Kᵀ / √D) · V for each head, and then a projection that mixes the heads.
    auto [q, k, v] = qkvProj_(preNorm ? tape.hook("ln1", norm1_(x)) : x);  // (T, H·D) each
    q = tape.hook("q", q);
    k = tape.hook("k", k);
    v = tape.hook("v", v);
    const nn::Value z = tape.hook("z", attention(q, k, v, pass.sequences, attentionOptions(tape, pass)));  // (T, H·D)
    const nn::Value attended = dropout(outProj_(outputRowsOf(z, pass)), config_.dropout);                  // (T, C)
    x = tape.hook("resid_mid", outputRowsOf(x, pass) + tape.hook("attn_out", attended));                   // (T, C)
    if (!preNorm) x = tape.hook("ln1", norm1_(x));

    // The feedforward network (MLP), on each token alone.
    const nn::Value up = tape.hook("mlp_pre", upProj_(preNorm ? tape.hook("ln2", norm2_(x)) : x));  // (T, F)
    const nn::Value h = tape.hook("mlp_act", activate(config_.activation, up));                     // (T, F)
    x = x + tape.hook("mlp_out", dropout(downProj_(h), config_.dropout));                           // (T, C)
    return tape.hook("resid_post", preNorm ? x : norm2_(tape.hook("resid_sum", x)));                // (T, C)
}

size_t Block::describe(PassRecorder& pass, size_t x) const {
    using enum PassStep::Kind;
    const bool preNorm = config_.preNorm;
    const auto norm = [&](const char* hook, size_t from, const char* part) {
        return pass.norm(hook, from, tensorName(layer_, part), config_.normEpsilon);
    };
    const auto linear = [&](const char* hook, const char* title, size_t from, const char* part, size_t first = 0) {
        return pass.linear(hook, title, from, tensorName(layer_, part), first);
    };
    x = pass.add("resid_pre", "Residual stream", Sum, {x});

    const size_t read = preNorm ? norm("ln1", x, "ln_1") : x;
    const size_t q = linear("q", "Queries", read, "attn.c_attn");
    const size_t k = linear("k", "Keys", read, "attn.c_attn", config_.width);
    const size_t v = linear("v", "Values", read, "attn.c_attn", 2 * config_.width);
    const size_t pattern = pass.add("pattern", "Attention weights", AttentionWeights, {q, k});
    pass[pattern].heads = config_.heads;
    const size_t z = pass.add("z", "Head outputs", WeightedValues, {pattern, v});
    x = pass.add("resid_mid", "Residual sum", Sum, {x, linear("attn_out", "Attention output", z, "attn.c_proj")});
    if (!preNorm) x = norm("ln1", x, "ln_1");

    const size_t up = linear("mlp_pre", "MLP hidden", preNorm ? norm("ln2", x, "ln_2") : x, "mlp.c_fc");
    const size_t down =
        linear("mlp_out", "MLP output", pass.activation("mlp_act", up, config_.activation), "mlp.c_proj");
    x = pass.add(preNorm ? "resid_post" : "resid_sum", "Residual sum", Sum, {x, down});
    return preNorm ? x : norm("resid_post", x, "ln_2");
}

Block::Block(nn::Parameters& parameters, const TransformerConfig& config, size_t layer)
    : config_(config),
      layer_(layer),
      norm1_(parameters, tensorName(layer, "ln_1"), config.width, config.normEpsilon),
      qkvProj_(parameters, tensorName(layer, "attn.c_attn"), config.width),
      outProj_(parameters, tensorName(layer, "attn.c_proj"), config.width, config.width, residualDeviation(config)),
      norm2_(parameters, tensorName(layer, "ln_2"), config.width, config.normEpsilon),
      upProj_(parameters, tensorName(layer, "mlp.c_fc"), config.width, config.mlpWidth),
      downProj_(parameters, tensorName(layer, "mlp.c_proj"), config.mlpWidth, config.width, residualDeviation(config)) {
    constexpr size_t greatestDistance = 16;
    if (config.positions == TransformerConfig::Positions::Relative)
        relativeBias_ = parameters.declare(tensorName(layer, "attn.offsets"), config.heads, 2 * greatestDistance + 1,
                                           {}, nn::Parameters::Decay::Exempt);
}

nn::AttentionOptions Block::attentionOptions(nn::Tape& tape, const Pass& pass) const {
    return {config_.heads, config_.mask(), relativeBias_ ? tape(*relativeBias_) : nn::Value(), config_.attentionDropout,
            pass.cache != nullptr ? &pass.cache->layers[layer_] : nullptr};
}

nn::Value Block::outputRowsOf(const nn::Value& x, const Pass& pass) const {
    return pass.outputRows.empty() || layer_ + 1 < config_.layers ? x : gather(x, pass.outputRows);
}

}  // namespace lexiscope::neural
