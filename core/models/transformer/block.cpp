#include "core/models/transformer/block.h"

#include "core/nn/rotary.h"

namespace lexiscope::neural {
namespace {

std::string tensorName(size_t layer, std::string_view part) {
    return fmt::format("h.{}.{}", layer, part);
}

/// The projections that write to the residual stream start small, so that its variance does not grow with depth.
float residualDeviation(const TransformerConfig& config) {
    return 0.02F / std::sqrt(2.0F * static_cast<float>(config.layers));
}

std::optional<float> zeroBiasIf(bool present) {
    return present ? std::optional(0.0F) : std::nullopt;
}

std::optional<nn::Norm> normIf(bool present, nn::Parameters& parameters, const std::string& name,
                               const TransformerConfig& config) {
    return present ? std::optional(nn::Norm(parameters, name, config.width, config.normEpsilon, config.norm))
                   : std::nullopt;
}

/// Returns `result`. In training, it also frees the values of `operand`, which the backward pass does not read.
nn::Value releasing(const nn::Value& operand, nn::Value result) {
    if (operand.tape().isTraining()) operand.releaseValues();
    return result;
}

nn::Value addResidual(const nn::Value& x, const nn::Value& branch) {
    return releasing(branch, x + branch);
}

}  // namespace

// T is the number of tokens, C the width, H the number of heads, G the number of key-value heads, D the size of a head,
// and F the MLP's width.
nn::Value Block::forward(nn::Value x, const Pass& pass) const {
    nn::Tape& tape = x.tape();
    tape.layer = layer_;
    x = tape.hook("resid_pre", x);                                                                            // (T, C)
    const nn::Value attended = attend(config_.preNorm && norm1_ ? tape.hook("ln1", (*norm1_)(x)) : x, pass);  // (T, C)
    x = outputRowsOf(x, pass);
    if (config_.parallel) return tape.hook("resid_post", x + attended + mlp(tape.hook("ln2", norm2_(x))));  // (T, C)
    x = tape.hook("resid_mid", addResidual(x, attended));                                                   // (T, C)
    if (config_.preNorm) return tape.hook("resid_post", addResidual(x, mlp(tape.hook("ln2", norm2_(x)))));  // (T, C)
    x = tape.hook("ln1", norm1_.value()(x));
    return tape.hook("resid_post", norm2_(tape.hook("resid_sum", addResidual(x, mlp(x)))));  // (T, C)
}

/// Self-attention: softmax(Q · Kᵀ / √D) · V for each head, and then a projection that mixes the heads.
nn::Value Block::attend(const nn::Value& x, const Pass& pass) const {
    const nn::Tape& tape = x.tape();
    auto [q, k, v] = nn::splitColumns(qkvProj_(x), config_.qkvWidths());
    q = tape.hook("q", q);  // (T, H·D)
    k = tape.hook("k", k);  // (T, G·D)
    v = tape.hook("v", v);  // (T, G·D)
    if (queryNorm_ && keyNorm_) {
        q = tape.hook("q_norm", (*queryNorm_)(q));
        k = tape.hook("k_norm", (*keyNorm_)(k));
    }
    if (const nn::Value& angles = config_.isLocal(layer_) ? pass.localAngles : pass.angles) {
        q = tape.hook("rot_q", releasing(q, rotate(q, angles, config_.headSize(), pass.sequences)));
        k = tape.hook("rot_k", releasing(k, rotate(k, angles, config_.headSize(), pass.sequences)));
    }
    const nn::Value z =
        tape.hook("z", attention(q, k, v, pass.sequences, attentionOptions(x.tape(), pass)));  // (T, H·D)
    return tape.hook("attn_out", dropout(outProj_(outputRowsOf(z, pass)), config_.dropout));   // (T, C)
}

/// The feedforward network (MLP), on each token alone. With SiLU as its activation, the gated form is SwiGLU.
nn::Value Block::mlp(const nn::Value& x) const {
    const nn::Tape& tape = x.tape();
    const auto activated = [&](const nn::Value& before) {
        return tape.hook("mlp_act", activate(config_.activation, tape.hook("mlp_pre", before)));
    };
    nn::Value h;  // (T, F)
    if (config_.gated) {
        const auto [gate, up] = nn::splitColumns(upProj_(x), std::array{config_.mlpWidth, config_.mlpWidth});
        h = tape.hook("mlp_gated", activated(gate) * tape.hook("mlp_up", up));
    } else {
        h = activated(upProj_(x));
    }
    const nn::Value out = downProj_.readsInputAgain(x.tape()) ? downProj_(h) : releasing(h, downProj_(h));  // (T, C)
    return tape.hook("mlp_out", dropout(out, config_.dropout));
}

size_t Block::describe(PassRecorder& pass, size_t x) const {
    using enum PassStep::Kind;
    const auto norm = [&](const char* hook, size_t from, const char* part) {
        return pass.norm(hook, from, tensorName(layer_, part), config_.normEpsilon, config_.norm);
    };
    x = pass.add("resid_pre", "Residual stream", Sum, {x});
    const size_t attended = describeAttention(pass, config_.preNorm && norm1_ ? norm("ln1", x, "ln_1") : x);
    if (config_.parallel)
        return pass.add("resid_post", "Residual sum", Sum, {x, attended, describeMlp(pass, norm("ln2", x, "ln_2"))});
    x = pass.add("resid_mid", "Residual sum", Sum, {x, attended});
    if (config_.preNorm)
        return pass.add("resid_post", "Residual sum", Sum, {x, describeMlp(pass, norm("ln2", x, "ln_2"))});
    x = norm("ln1", x, "ln_1");
    return norm("resid_post", pass.add("resid_sum", "Residual sum", Sum, {x, describeMlp(pass, x)}), "ln_2");
}

size_t Block::describeAttention(PassRecorder& pass, size_t x) const {
    using enum PassStep::Kind;
    const std::string fused = tensorName(layer_, "attn.c_attn");
    const std::array widths = config_.qkvWidths();
    size_t q = pass.linear("q", "Queries", x, fused);
    size_t k = pass.linear("k", "Keys", x, fused, widths[0]);
    const size_t v = pass.linear("v", "Values", x, fused, widths[0] + widths[1]);
    if (queryNorm_) {
        q = pass.norm("q_norm", q, tensorName(layer_, "attn.q_norm"), config_.normEpsilon, nn::Norm::Kind::Rms);
        k = pass.norm("k_norm", k, tensorName(layer_, "attn.k_norm"), config_.normEpsilon, nn::Norm::Kind::Rms);
    }
    if (config_.positions == TransformerConfig::Positions::Rotary) {
        const Vector frequencies =
            (config_.isLocal(layer_) ? config_.localRotary : config_.rotary).frequencies(config_.headSize());
        q = pass.rotation("rot_q", "Rotated queries", q, config_.headSize(), frequencies);
        k = pass.rotation("rot_k", "Rotated keys", k, config_.headSize(), frequencies);
    }
    const size_t pattern = pass.add("pattern", "Attention weights", AttentionWeights, {q, k});
    pass[pattern].heads = config_.heads;
    return pass.linear("attn_out", "Attention output", pass.add("z", "Head outputs", WeightedValues, {pattern, v}),
                       tensorName(layer_, "attn.c_proj"));
}

size_t Block::describeMlp(PassRecorder& pass, size_t x) const {
    const std::string first = tensorName(layer_, "mlp.c_fc");
    const size_t before = pass.linear("mlp_pre", config_.gated ? "MLP gate" : "MLP hidden", x, first);
    const size_t up = config_.gated ? pass.linear("mlp_up", "MLP hidden", x, first, config_.mlpWidth) : 0;
    size_t h = pass.activation("mlp_act", before, config_.activation);
    if (config_.gated) h = pass.add("mlp_gated", "Gated product", PassStep::Kind::Product, {h, up});
    return pass.linear("mlp_out", "MLP output", h, tensorName(layer_, "mlp.c_proj"));
}

Block::Block(nn::Parameters& parameters, const TransformerConfig& config, size_t layer)
    : config_(config),
      layer_(layer),
      norm1_(normIf(layer > 0 || !config.normsEmbedding, parameters, tensorName(layer, "ln_1"), config)),
      qkvProj_(parameters, tensorName(layer, "attn.c_attn"), config.width,
               (config.heads + 2 * config.kvHeads()) * config.headSize(), std::nullopt, zeroBiasIf(config.biases.qkv),
               config.attentionLora),
      outProj_(parameters, tensorName(layer, "attn.c_proj"), config.heads * config.headSize(), config.width,
               residualDeviation(config), zeroBiasIf(config.biases.output), config.attentionLora),
      norm2_(parameters, tensorName(layer, "ln_2"), config.width, config.normEpsilon, config.norm),
      upProj_(parameters, tensorName(layer, "mlp.c_fc"), config.width, (config.gated ? 2 : 1) * config.mlpWidth,
              std::nullopt, zeroBiasIf(config.biases.mlp), config.mlpLora),
      downProj_(parameters, tensorName(layer, "mlp.c_proj"), config.mlpWidth, config.width, residualDeviation(config),
                zeroBiasIf(config.biases.mlp), config.mlpLora) {
    if (config.queryKeyNorm) {
        queryNorm_.emplace(parameters, tensorName(layer, "attn.q_norm"), config.headSize(), config.normEpsilon,
                           nn::Norm::Kind::Rms);
        keyNorm_.emplace(parameters, tensorName(layer, "attn.k_norm"), config.headSize(), config.normEpsilon,
                         nn::Norm::Kind::Rms);
    }
    constexpr size_t greatestDistance = 16;
    if (config.positions == TransformerConfig::Positions::Relative)
        relativeBias_ = parameters.declare(tensorName(layer, "attn.offsets"), config.heads, 2 * greatestDistance + 1,
                                           {}, nn::Parameters::Decay::Exempt);
}

nn::AttentionOptions Block::attentionOptions(nn::Tape& tape, const Pass& pass) const {
    return {config_.heads, config_.mask(layer_), relativeBias_ ? tape(*relativeBias_) : pass.relativeBias,
            config_.attentionDropout, pass.cache != nullptr ? &pass.cache->layers[layer_] : nullptr};
}

nn::Value Block::outputRowsOf(const nn::Value& x, const Pass& pass) const {
    return pass.outputRows.empty() || layer_ + 1 < config_.layers ? x : gather(x, pass.outputRows);
}

}  // namespace lexiscope::neural
