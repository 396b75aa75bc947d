#include "core/models/common/transformer_config.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

namespace lexiscope::neural {
namespace {

const std::vector<std::string> positionNames{"learned", "sinusoidal", "relative", "rotary", "none"};

void readBlockSettings(const Settings& settings, TransformerConfig& config) {
    const bool biases = settings.flag("biases");
    config.biases = {biases, biases, biases};
    config.norm = settings.text("norm") == "rms" ? nn::Norm::Kind::Rms
                  : biases                       ? nn::Norm::Kind::Layer
                                                 : nn::Norm::Kind::LayerWithoutBias;
    if (settings.text("mlp") == "swiglu") {
        config.gated = true;
        config.activation = nn::Activation::Silu;
        // Three matrices of two thirds the width have as many weights as two (Shazeer 2020).
        config.mlpWidth = (8 * config.width + 1) / 3;
    }
    config.sharedKvHeads = settings.count("kv-heads");
    if (config.heads % config.kvHeads() != 0)
        throw UsageError("--kv-heads {} cannot share --heads {} evenly. Use a divisor of {}, or 0.", config.kvHeads(),
                         config.heads, config.heads);
}

}  // namespace

Setting attentionDropoutSetting() {
    return Setting{"attention-dropout", "Attention dropout", 0.0,
                   "Dropout rate of the attention weights, applied after the softmax."}
        .atMost(0.95)
        .asAdvanced();
}

Declaration transformerDeclaration() {
    return shapeDeclaration({"dim", "layers", "heads", "context", "dropout"}) +
           Declaration{attentionDropoutSetting(),
                       Setting{"positions", "Positions", "learned",
                               "Positional encoding: learned embeddings, fixed sinusoids, a learned bias for each "
                               "distance, rotated queries and keys, or none."}
                           .oneOf(positionNames),
                       Setting{"window", "Local window", 0,
                               "For local attention, the greatest distance between a query and a key; 0 sets no limit."}
                           .atMost(100000)};
}

Declaration blockDeclaration() {
    return {
        Setting{"norm", "Normalisation", "layer",
                "Layer normalisation, or RMSNorm, which subtracts no mean and adds no bias."}
            .oneOf({"layer", "rms"})
            .asAdvanced(),
        Setting{"mlp", "MLP", "gelu",
                "The feedforward network: GELU, or the gated SwiGLU with the same number of weights."}
            .oneOf({"gelu", "swiglu"})
            .asAdvanced(),
        Setting{"kv-heads", "Key-value heads", 0,
                "For grouped-query attention, how many heads of keys and values the heads share; 0 gives each its own."}
            .atMost(1000)
            .asAdvanced(),
        Setting{"biases", "Biases", true, "Add a learned bias in each linear layer and layer normalisation."}
            .asAdvanced()};
}

Vector Rotary::frequencies(size_t headSize) const {
    Vector result(static_cast<size_t>(fraction * static_cast<double>(headSize)) / 2);
    for (size_t pair = 0; pair < result.size(); ++pair) {
        const float frequency =
            1 / std::pow(static_cast<float>(base), static_cast<float>(pair) / static_cast<float>(result.size()));
        const double wavelength = 2 * std::numbers::pi / frequency;
        const double kept = wavelength >= whollySlowed ? 0
                            : wavelength <= shortestSlowed
                                ? 1
                                : (1 / wavelength - 1 / whollySlowed) / (1 / shortestSlowed - 1 / whollySlowed);
        result[pair] = static_cast<float>(frequency * (kept + (1 - kept) / slowing));
    }
    return result;
}

TransformerConfig TransformerConfig::with(const Settings& settings) const {
    TransformerConfig config = *this;
    config.width = settings.count("dim");
    config.mlpWidth = 4 * config.width;
    config.layers = settings.count("layers");
    config.heads = settings.count("heads");
    config.context = settings.count("context");
    config.positions =
        static_cast<Positions>(std::ranges::find(positionNames, settings.text("positions")) - positionNames.begin());
    config.window = settings.count("window");
    config.dropout = static_cast<float>(settings.real("dropout"));
    config.attentionDropout = static_cast<float>(settings.real("attention-dropout"));
    if (config.width % config.heads != 0) {
        throw UsageError("--heads {} cannot share --dim {} evenly. Use a --dim such as {}, or another number of heads.",
                         config.heads, config.width, (config.width / config.heads + 1) * config.heads);
    }
    if (config.positions == Positions::Rotary && config.headSize() % 2 != 0)
        throw UsageError("--positions rotary turns pairs of numbers, so a head cannot have {}. Use a --dim such as {}.",
                         config.headSize(), config.width + config.heads);
    if (settings.json().contains("kv-heads")) readBlockSettings(settings, config);
    return config;
}

Vector sinusoids(size_t positions, size_t width, double base, double amplitude) {
    Vector table(positions * width);
    for (size_t column = 0; column < width; ++column) {
        const double frequency = std::pow(base, -static_cast<double>(column & ~size_t{1}) / static_cast<double>(width));
        for (size_t position = 0; position < positions; ++position) {
            const double angle = frequency * static_cast<double>(position);
            table[position * width + column] =
                static_cast<float>(amplitude * (column % 2 == 0 ? std::sin(angle) : std::cos(angle)));
        }
    }
    return table;
}

Vector fixedPositions(const TransformerConfig& config, size_t positions) {
    // Vaswani et al. multiply the token embeddings by √width. Dividing the sinusoids gives the same ratio.
    const bool sinusoidal = config.positions == TransformerConfig::Positions::Sinusoidal;
    return sinusoids(positions, config.width, 10000, sinusoidal ? 1 / std::sqrt(config.width) : 0);
}

size_t bucketOf(ptrdiff_t keyMinusQuery) {
    constexpr size_t eachWay = positionBuckets / 2;
    constexpr size_t exact = eachWay / 2;
    const size_t distance = std::abs(keyMinusQuery);
    // Beyond the exact ones, each doubling of the distance takes two buckets, so each doubling of its square takes one.
    const size_t bucket =
        distance < exact
            ? distance
            : std::min<size_t>(eachWay - 1, exact - 1 + std::bit_width(distance * distance / (exact * exact)));
    return bucket + (keyMinusQuery > 0 ? eachWay : 0);
}

}  // namespace lexiscope::neural
