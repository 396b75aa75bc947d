#pragma once

#include "core/api/contextual.h"
#include "core/base/settings.h"
#include "core/nn/attention.h"
#include "core/nn/operations.h"

namespace lexiscope::neural {

/// The sizes and options of a transformer. GPT and BERT differ only in these options.
struct TransformerConfig {
    enum class Positions { Learned, Sinusoidal, Relative, None };

    bool causal;
    bool preNorm;  ///< Whether each sublayer normalises its input (GPT-2), or the sum that it ends with (BERT).
    nn::Activation activation;
    float normEpsilon;
    size_t width = 0;
    size_t mlpWidth = 0;
    size_t layers = 0;
    size_t heads = 0;
    size_t context = 0;
    Positions positions = Positions::Learned;
    size_t window = 0;  ///< For local attention; 0 sets no limit.
    float dropout = 0;
    float attentionDropout = 0;

    /// Returns these options with the settings of transformerDeclaration(). Throws unless --heads divides --dim.
    TransformerConfig with(const Settings& settings) const;

    nn::AttentionMask mask() const { return {causal, window}; }
    /// Roughly how many activations a training step keeps for each token.
    size_t floatsPerToken() const {
        return layers *
               (12 * width + 2 * mlpWidth +
                heads * (window > 0 ? std::min(context, 2 * window + nn::AttentionMask::bandHeight) : context));
    }
};

constexpr TransformerConfig gpt2Options{
    .causal = true, .preNorm = true, .activation = nn::Activation::Gelu, .normEpsilon = 1e-5F};
constexpr TransformerConfig bertOptions{
    .causal = false, .preNorm = false, .activation = nn::Activation::ExactGelu, .normEpsilon = 1e-12F};

/// A transformer together with its embeddings and output layers. GPT uses only `transformer`, `vocabulary` and `tied`.
struct BertConfig {
    TransformerConfig transformer;
    size_t vocabulary;
    size_t segments = 2;
    bool predictsTokens = true;  ///< Whether it has the masked language model's head.
    bool predictsNext = true;    ///< Whether it has the head for next-sentence prediction.
    bool tied = true;
    size_t limit = transformer.context;  ///< The most tokens that it is given.
    Contextual::Pooling pooling = Contextual::Pooling::Mean;
};

Declaration transformerDeclaration();
Setting attentionDropoutSetting();

/// Returns (positions, width) sines and cosines, whose wavelengths grow from 2π to 2π · `base` positions.
Vector sinusoids(size_t positions, size_t width, double base, double amplitude);
/// Returns the (positions, width) encodings of a model that does not learn them: sinusoids, or zeros.
Vector fixedPositions(const TransformerConfig& config, size_t positions);

}  // namespace lexiscope::neural
