#include "core/models/common/transformer_config.h"

#include <algorithm>
#include <cmath>

namespace lexiscope::neural {
namespace {

const std::vector<std::string> positionNames{"learned", "sinusoidal", "relative", "none"};

}  // namespace

Setting attentionDropoutSetting() {
    return Setting{"attention-dropout", "Attention dropout", 0.0,
                   "Dropout rate of the attention weights, applied after the softmax."}
        .atMost(0.95)
        .asAdvanced();
}

Declaration transformerDeclaration() {
    return shapeDeclaration({"dim", "layers", "heads", "context", "dropout"}) +
           Declaration{
               attentionDropoutSetting(),
               Setting{"positions", "Positions", "learned",
                       "Positional encoding: learned embeddings, fixed sinusoids, a learned bias for each distance, "
                       "or none."}
                   .oneOf(positionNames),
               Setting{"window", "Local window", 0,
                       "For local attention, the greatest distance between a query and a key; 0 sets no limit."}
                   .atMost(100000)};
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

}  // namespace lexiscope::neural
